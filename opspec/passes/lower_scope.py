"""What names mean while a formula is lowered, and what all the ops inlined into it share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from opspec.diagnostics import Diagnostic
from opspec.ir.graph import CustomGradient, Graph, Node, Requirement, ancestors
from opspec.passes.lower_flags import conjunction, implies
from opspec.runtime.dtypes import Kind
from opspec.spec.records import OpInfo


class Skip(Exception):
    """Gives up on an expression whose fault has been reported."""


class Stop(Exception):
    """Gives up on the whole formula, which is past a limit."""


@dataclass(frozen=True)
class Unknown:
    """The value of something at fault. Using it reports nothing more."""


@dataclass(frozen=True)
class Maybe:
    """An optional tensor or attr."""

    value: Value
    given: Node


@dataclass(frozen=True)
class Text:
    """A str attr or a literal: each text that it can be, with the condition for that."""

    options: Mapping[str, Node]


@dataclass(frozen=True)
class DType:
    name: str  # a dtype, or a type variable of the outermost op
    kind: Kind


@dataclass(frozen=True)
class ListAttr:
    name: str
    kind: Kind
    length: int | None  # of its default


Value = Node | Unknown | Maybe | Text | DType | ListAttr | tuple["Value", ...] | None


def bare(value: Value) -> Value:
    """What an optional value is where it is given."""
    return value.value if isinstance(value, Maybe) else value


def shape_text(axes: Sequence[str]) -> str:
    return f"[{', '.join(axes)}]"


def described(value: Value) -> str:
    if isinstance(value, Node):
        return "a number" if value.on_host else "a tensor"
    names = {Text: "text", DType: "a dtype", ListAttr: "a list", tuple: "several values"}
    return names.get(type(value), "None")


@dataclass
class Checks:
    """Lasts through the formulas of one op."""

    ops: Mapping[str, OpInfo | None]  # None for an op that is at fault
    broken: Set[str]  # names whose declaration is at fault
    all_ops_known: bool
    faults: list[Diagnostic] = field(default_factory=list)
    steps: int = 0


@dataclass
class Lowering:
    """One formula in the making."""

    checks: Checks
    taken: set[str]  # names that a new axis may not have
    graph: Graph = field(default_factory=Graph)
    dims: dict[str, Node] = field(default_factory=dict)
    requirements: dict[Node, Requirement] = field(default_factory=dict)
    custom_gradients: list[CustomGradient] = field(default_factory=list)
    input_dtypes: dict[str, DType] = field(default_factory=dict)
    branches: list[Node] = field(default_factory=list)  # conditions of the enclosing `if`s
    labels: Iterator[int] = field(default_factory=count)
    depth: int = 0

    @contextmanager
    def assuming(self, condition: Node) -> Iterator[None]:
        self._count_steps(condition)
        self.branches.append(condition)
        try:
            yield
        finally:
            self.branches.pop()

    def knows(self, condition: Node) -> bool:
        """Whether it holds in this branch, for every call that meets the requirements."""
        facts = [*self.branches, *self.requirements]
        self._count_steps(condition, *facts)
        return implies(facts, condition)

    def _count_steps(self, *conditions: Node) -> None:
        """Reasoning about conditions takes time in step with their size."""
        self.checks.steps += len(ancestors(conditions)) // 4

    def choose(self, condition: Node, if_true: Node, if_false: Node) -> Node:
        if condition.op == "const":
            return if_true if condition.params[0] else if_false
        return self.graph.apply("choose", condition, if_true, if_false)

    def in_this_branch(self, value: Node, elsewhere: Node) -> Node:
        condition = self.graph.const(True)
        for branch in self.branches:
            condition = conjunction(condition, branch)
        return self.choose(condition, value, elsewhere)

    def require(self, condition: Node, text: str) -> None:
        if not condition.is_const(True):
            condition = self.in_this_branch(condition, self.graph.const(True))
            self.requirements.setdefault(condition, Requirement(condition, text))

    def new_axis(self, name: str, size: Node) -> str:
        names = (name if number == 1 else f"{name}_{number}" for number in count(1))
        axis = next(each for each in names if each not in self.taken)
        self.taken.add(axis)
        self.dims[axis] = (
            size if size.op == "size" else self.in_this_branch(size, self.graph.const(1))
        )
        return axis
