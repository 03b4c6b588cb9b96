"""The values that the host works out for a program's kernels, and the function that does it."""

from __future__ import annotations

from collections.abc import Mapping

from opspec.codegen.python import host_operation, literal, tidy
from opspec.ir.computation import Computation
from opspec.ir.graph import Node, ancestors
from opspec.ir.tile import TileProgram, crossed, values_of
from opspec.names import Namer, describe
from opspec.passes.liveness import ALWAYS, as_flag, needs, presence
from opspec.passes.ranges import is_planned, structural_attrs
from opspec.passes.schedule import Scheduled
from opspec.runtime.program import Scalar, steps_of

_RESERVED = ("call", "attrs", "given", "host", "float", "int", "bool", "resolve", "min", "max")


def _free_statistics(computation: Computation) -> list[str]:
    """Small outputs that cost only their store, so that training and inference share binaries."""
    outputs, values = computation.outputs, computation.values
    required = [values[tensor.name] for tensor in outputs if not tensor.optional]
    if not required:
        return []
    rank = max((len(tensor.axes) for tensor in computation.inputs), default=0)
    small = (tensor.name for tensor in outputs if tensor.optional and len(tensor.axes) < rank)
    done = set(ancestors(required))
    return [n for n in small if all(v in done for v in ancestors([values[n]]) if crossed(v))]


class HostValues:
    def __init__(self, scheduled: Scheduled) -> None:
        kernels = [kernel for stage in scheduled.stages for kernel in steps_of(stage)]
        stores = [store for kernel in kernels for store in kernel.stores]
        self.graph = scheduled.computation.graph
        self.memory = scheduled.memory
        self.present = presence(scheduled)
        self.lines: list[str] = []
        self.exported: dict[str, None] = {}
        self._made_up: Mapping[str, Node] = scheduled.memory.dims
        self._need = needs(
            (node, self.present[store.tensor])
            for kernel in kernels
            for store in kernel.stores
            for node in (*store.nodes, *self._made_up_sizes(kernel))
        )
        self._structural = structural_attrs(stores, scheduled.memory.dims.values())
        # Such as a window's stride. Dividing by a constant is several times cheaper.
        divisions = (n for n in values_of(stores) if n.op in ("floordiv", "mod") and not n.on_host)
        self._divisors = self._structural.intersection(node.args[1] for node in divisions)
        self._keeps_statistic = set(map(self.graph.given, _free_statistics(scheduled.computation)))
        self._namer = Namer(_RESERVED)
        self._names: dict[Node, str] = {}

    def _made_up_sizes(self, kernel: TileProgram) -> list[Node]:
        """A launch needs these even under flags that leave the formula no use for them."""
        dims = (dim for axis in kernel.axes for dim in axis.dims)
        return [self._made_up[dim] for dim in dims if dim in self._made_up]

    def exists(self, tensor: str) -> Node:
        return as_flag(self.present[tensor], self.graph)

    def is_planned(self, node: Node) -> bool:
        return is_planned(node, self._structural)

    def scalar(self, node: Node) -> Scalar:
        name = self.export(node)
        if not self.is_planned(node):
            return Scalar(name, node.kind, "call", any(n.op == "size" for n in ancestors([node])))
        leaves = (part for part in ancestors([node]) if not part.args and part.op != "const")
        is_flag = all(part.kind == "bool" for part in (node, *leaves))
        is_flag = is_flag and node not in self._keeps_statistic
        return Scalar(name, node.kind, "variant" if is_flag or node in self._divisors else "plan")

    def export(self, node: Node, wanted: str | None = None) -> str:
        """The name under which the function returns a value."""
        name = self._named(node, wanted)
        self.exported[name] = None
        return name

    def _named(self, root: Node, wanted: str | None = None) -> str:
        """A line for `root` and for each value on the way that has a name or may fail."""
        texts: dict[Node, str] = {}
        nodes = ancestors([root], stop=self._names.__contains__)
        used = [arg for node in nodes if node not in self._names for arg in node.args]
        for node in nodes:
            if node not in self._names:
                text = self._spelled(node, [texts[arg] for arg in node.args])
                is_shared = used.count(node) > 1 and node.op != "const"
                if not (node is root or node.name or is_shared or len(text) > 60):
                    texts[node] = text
                    continue
                self._names[node] = self._namer.claim((node is root and wanted) or describe(node))
                self.lines.append(tidy(f"{self._names[node]} = {text}"))
            texts[node] = self._names[node]
        return texts[root]

    def _spelled(self, node: Node, args: list[str]) -> str:
        name = node.params[0] if node.params else None
        if node.op == "const":
            return literal(node.params[0])
        if node.op == "given":
            return f"{name!r} in given"
        if node.op == "is_choice":
            return f"attrs[{name!r}] == {node.params[1]!r}"
        if node.op == "size":
            made_up = self._made_up.get(node.params[0])
            return self._named(made_up) if made_up else f"call.sizes[{name!r}]"
        if node.op == "attr" and node.kind == "bool":
            return f"bool(attrs[{name!r}])"
        if node.op == "attr":
            item = "" if node.params[1] is None else f"[{node.params[1]}]"
            return self._if_needed(node, f"attrs[{name!r}]{item}")
        text = host_operation(node, args, lambda dtype: f"resolve({dtype!r}, call.dtypes)")
        may_fail = node.op in ("floordiv", "mod") and node.kind == "int"
        return self._if_needed(node, text) if may_fail and node.args[1].op != "const" else text

    def _if_needed(self, node: Node, text: str) -> str:
        need = self._need.get(node, ALWAYS)
        if need == ALWAYS:
            return text
        return f"{text} if {self._named(as_flag(need, self.graph))} else 0"
