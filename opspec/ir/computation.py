"""What the scheduler is given: the values of some tensors, in terms of some others."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from opspec.ir.graph import Axes, Graph, Node
from opspec.runtime.call import Declared
from opspec.runtime.dtypes import Kind


@dataclass(frozen=True)
class Computation:
    """A forward or a backward pass.

    An output's value has exactly the output's axes, and is rounded when it is stored. An in-place
    input is among the outputs too. A caller may leave out any output that is marked optional.
    """

    graph: Graph
    inputs: tuple[Declared, ...]
    outputs: tuple[Declared, ...]
    values: Mapping[str, Node]  # by output name
    # Axes that values see as several, outermost first: C as (G, K) where C is G * K. Declared
    # shapes keep C, and no node has it.
    factors: Mapping[str, Axes] = field(default_factory=dict)
    # Sizes of the axes that passes made up, as ints on the host, each after those that it uses.
    dims: Mapping[str, Node] = field(default_factory=dict)
    pairs: tuple[Axes, ...] = ()  # that count as pairwise, though an input such as a mask has them


@dataclass(frozen=True)
class Passes:
    """Both passes of a formula. `opspec.runtime.program.Programs` says how their tensors relate."""

    kinds: Mapping[str, Kind]
    forward: Computation
    backward: Computation | None
    gradients: Mapping[str, str]
