"""A kernel's loads and stores."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from opspec.codegen.kernel_slides import Slid, SlidingWindow, Tabled
from opspec.codegen.kernel_text import Block, Sides, Value, joined, merged, spell, with_lanes
from opspec.codegen.kernel_window import Window
from opspec.ir.graph import Axes, Node, ancestors, union, without
from opspec.ir.tile import Store, TileProgram, computed, tensor_read, values_of
from opspec.names import describe_dims
from opspec.runtime.call import BATCH
from opspec.runtime.program import Dims, Kernel, Operand, Parameter, is_compound

_LONGEST_INLINE = 36


class Accesses:
    """It collects the tensors and the strides that the kernel must be given."""

    def __init__(self, window: Window) -> None:
        self._window, self._body = window, window.body
        self._strides: dict[str, dict[Dims, None]] = {}
        self._varies: dict[str, Dims] = {}
        self._written: set[str] = set()
        self._counted: dict[str, Axes] = {}
        self.gathers = self.strips = False
        self.peeled: dict[str, None] = {}
        self.described: dict[str, None] = {}

    @property
    def operands(self) -> tuple[Operand, ...]:
        return tuple(
            Operand(
                name,
                tuple(strides),
                self._varies.get(name, ()),
                name in self._written,
                self._counted.get(name, ()),
            )
            for name, strides in self._strides.items()
        )

    def pointer_name(self, tensor: str) -> str:
        self._strides.setdefault(tensor, {})
        return self._body.name(Parameter("pointer", tensor), f"{tensor}_ptr")

    def strides_name(self, tensor: str, dims: Dims) -> str:
        self._strides.setdefault(tensor, {})[dims] = None
        wanted = f"{tensor}_stride{'s' if is_compound(dims) else ''}_{describe_dims(dims)}"
        return self._body.name(Parameter("strides", (tensor, dims)), wanted)

    def _offsets(self, tensor: str, positions: Iterable[int]) -> list[Value]:
        offsets = []
        for side in positions:
            dims = self._window.axes[side].dims
            offset = self._window.offset(side, self.strides_name(tensor, dims))
            if is_compound(dims):
                wanted = f"{tensor}_{describe_dims(dims)}"
                offset = self._body.define(("offset", tensor, side), wanted, offset)
            offsets.append(offset)
        return offsets

    def count(self, dims: Axes) -> Value:
        """Each element's place in the row-major order of `dims`."""
        tensor = f"order of {' '.join(dims)}"
        self._counted[tensor] = dims
        total = joined("+", self._offsets(tensor, self._window.positions(dims)))
        assert total
        return total

    def find_lead(self, tensor: str) -> None:
        """The planner sees to it that all peeled tensors have the lead of this one."""
        window = self._window
        if start := joined("+", self._offsets(tensor, range(len(window.axes) - 1))):
            lead = spell(f"{{}} % {window.parameter('vector')}", start)
            window.lead = self._body.define("lead", "lead", lead)

    def _is_peeled(self, along: Axes) -> bool:
        window = self._window
        return window.peeled is not None and len(window.positions(along)) == len(window.axes)

    def _pointers(
        self, tensor: str, along: Axes, indices: Mapping[str, Value], varies: Axes
    ) -> Value:
        window, terms = self._window, [Value(self.pointer_name(tensor))]
        self._varies[tensor] = union(self._varies.get(tensor, ()), varies)
        if self._is_peeled(along):
            self.peeled[tensor] = None
            self.strides_name(tensor, window.axes[-1].dims)
            if start := joined("+", self._offsets(tensor, range(len(window.axes) - 1))):
                vector = window.parameter("vector")
                terms.append(spell(f"{{}} // {vector} * {vector}", start))
            terms.append(window.found("slot"))
        else:
            terms += self._offsets(tensor, window.positions(along))
            for dim, index in indices.items():
                strides = self.strides_name(tensor, (dim,))
                if dim == BATCH:
                    terms.append(window.offset(window.positions([dim])[0], strides, index))
                else:
                    terms.append(spell(f"{{}} * {strides}", index))
        pointers = spell(
            " + ".join(["{}"] * len(terms)), *sorted(terms, key=lambda t: bool(t.sides))
        )
        if len(pointers.text) <= _LONGEST_INLINE:
            return pointers
        key = ("pointers", tensor, pointers)
        return self._body.define(key, f"{tensor}_ptrs", pointers)

    def _vectors(self, which: str, mask: Value | None, condition: Value | None) -> str:
        """The masks of a peeled row: for those vectors, and for its elements."""
        vectors = self._body.define((which, "named"), which, self._window.found(which))
        masks = (joined("&", [each, condition]) for each in (vectors, mask))
        return ", ".join(each.text for each in masks if each)

    def load(
        self,
        node: Node,
        indices: Mapping[str, Value],
        condition: Value | None,
        options: str,
        masks_itself: int | None = None,
    ) -> Value:
        """An `input` or an `at`, in its tensor's dtype. `condition` may mask one side."""
        source = node.args[0] if node.args else node
        along = without(source.axes, indices)
        pointers = self._pointers(source.params[0], along, indices, node.axes)
        sides = pointers.sides
        mask = self._window.mask(tuple(side for side in sides if side != masks_itself))
        if self._is_peeled(along):
            masks, ends = (
                self._vectors("touched", mask, condition),
                self._window.parameter("ends_aligned"),
            )
            return Value(f"tiles.load_peeled({pointers.text}, {masks}, {ends})", sides)
        masked = _masked([mask, condition], sides)
        is_scattered = (self._window.has_pairs or _is_irregular(node)) and len(sides) > 1
        if masked and is_scattered and not self._window.has_products:
            self.gathers, flat = True, self._window.parameter("scattered")
            return Value(f"tiles.gather({pointers.text}{masked}, FLAT={flat})", sides)
        is_whole = not indices and len(sides) == len(self._window.axes)
        if is_whole and self._window.only_reduces_rows and not options:
            self.strips, strip = True, self._window.parameter("strip")
            return Value(f"tiles.load_rows({pointers.text}{masked}, STRIP={strip})", sides)
        return Value(f"tl.load({pointers.text}{masked}{options if masked else ''})", sides)

    def _along_runs(self, tensor: str, dim: str, position: Node) -> tuple[Tabled, str]:
        """The table of a position, and the stride and the vector of the dimension that it is in."""
        assert isinstance(self._window, SlidingWindow)
        table, stride = self._window.tabled(position), self.strides_name(tensor, (dim,))
        return table, f"{stride}, {self._window.vector(tensor, dim, position)}"

    def load_runs(
        self,
        node: Node,
        indices: Mapping[str, Value],
        condition: Value | None,
        options: str,
        slid: Slid,
    ) -> Value:
        """As `load`. `indices` and `condition` leave out the slid dimension."""
        window, source = self._window, node.args[0] if node.args else node
        tensor, along = source.params[0], without(source.axes, [*indices, slid.dim])
        pointers = self._pointers(tensor, along, indices, node.axes)
        table, layout = self._along_runs(tensor, slid.dim, slid.position)
        lanes = merged(pointers.sides, table.first.sides, condition.sides if condition else ())
        mask = joined("&", [window.mask(lanes), condition]) or Value("True")
        sides = merged(lanes, table.sides)
        arguments = [value.over(lanes) for value in (pointers, mask, table.first)]
        arguments += [table.offsets, slid.size.text, layout, window.shape(sides)]
        loaded = Value(f"slides.load({', '.join(arguments)}{options})", sides)
        return self._body.define(("runs", node), f"{tensor}_runs", loaded)

    def store_runs(self, store: Store, value: Value, dim: str) -> str:
        window, sides = self._window, self._window.sides(store.axes)
        self._written.add(store.tensor)
        pointers = self._pointers(store.tensor, without(store.along, [dim]), {}, store.axes)
        table, layout = self._along_runs(store.tensor, dim, store.value.graph.index(dim))
        arguments = [each.over(sides[:-1]) for each in (pointers, table.first)]
        arguments.append(window.filling(value, sides))
        arguments += [each.text for each in map(window.mask, (sides[:-1], sides[-1:])) if each]
        return f"slides.store({', '.join(arguments)}, {layout})"

    def load_block(self, node: Node, block: Block | None = None, provided: str = "") -> Value:
        """A tile of a matrix, through a descriptor that the GPU's copy engine reads.

        One that is made in another `block` serves all tiles, and so covers the batch too.
        """
        window, tensor = self._window, node.params[0]
        sides = with_lanes(window.sides(node.axes))
        batch = [side for side in window.positions(node.axes) if block and side not in sides]
        axes = [window.axes[side] for side in (*batch, *sides)]
        outer = without(node.axes, union(*(axis.dims for axis in axes)))
        start, self.described[tensor] = self._pointers(tensor, outer, {}, node.axes), None
        strides = [self.strides_name(tensor, a.dims) + "[0]" * is_compound(a.dims) for a in axes]
        sizes = ", ".join(window.parameter("size", axis) for axis in axes)
        shape = ", ".join(window.parameter("block", axis) for axis in axes[-2:])
        made = f"products.describe({start.text}, ({sizes}), ({', '.join(strides)}), {shape})"
        made += f" if {provided} else None" if provided else ""
        key, name = ("blocks", tensor), f"{tensor}_blocks"
        blocks = self._body.define(key, name, Value(made, start.sides), block).text
        place = ", ".join([*(window.index(side).text for side in batch), *map(window.start, sides)])
        loaded = f"products.load_block({blocks}, {strides[-1]}, ({place}))"
        return Value(loaded, window.sides(node.axes))

    def store(
        self, store: Store, value: Value, indices: Mapping[str, Value], condition: Value | None
    ) -> str:
        window, tensor = self._window, store.tensor
        self._written.add(tensor)
        places = {**{dim: window.part(dim) for dim in store.parts}, **indices}
        pointers, sides = (
            self._pointers(tensor, store.along, places, store.axes),
            window.sides(store.axes),
        )
        mask = window.mask(sides)
        arguments = f"{window.filling(pointers, sides)}, {value.over(sides)}"
        if self._is_peeled(store.along):
            masks = self._vectors("whole", mask, condition)
            at_edge = window.found(("at_edge", window.peeled))
            return f"tiles.store_peeled({arguments}, {masks}, {at_edge.text})"
        arguments += _masked([mask, condition], sides)
        return (
            f'tl.atomic_add({arguments}, sem="relaxed")'
            if store.adds
            else f"tiles.store({arguments})"
        )


def describe_routine(program: TileProgram) -> Kernel:
    """The record of a step that PyTorch runs: it gets the tensors read, then the one written."""
    (store,) = program.stores
    read = [n.args[0] if n.args else n for n in values_of([store]) if tensor_read(n)]
    tensors = [(node.params[0], node.axes) for node in read] + [(store.tensor, store.along)]
    operands = tuple(
        Operand(
            name,
            tuple(a.dims for a in program.axes if a.dims[0] in dims),
            dims,
            name == store.tensor,
        )
        for name, dims in tensors
    )
    return Kernel(program.name, program.routine, program.axes, operands, routine=program.routine)


def _is_irregular(node: Node) -> bool:
    """Whether neighbours along a tensor's last dimension may be read far apart."""
    index = node.indices.get(node.args[0].axes[-1]) if node.args else None
    if not index:
        return False
    steps = (n for n in computed([index]) if not n.on_host and not _starts_a_group(n, index))
    return any(step.op not in ("index", "add", "sub", "mod") for step in steps)


def _starts_a_group(step: Node, index: Node) -> bool:
    """As `index(G) * K` does in `index(G) * K + index(K)`, where each group is read in a row."""
    if step.op != "mul" or not without(index.axes, step.axes):
        return False
    is_sized = any(node.op == "size" for node in ancestors(x for x in step.args if x.on_host))
    return is_sized or any(arg.op == "const" and arg.params[0] % 8 == 0 for arg in step.args)


def _masked(masks: Iterable[Value | None], sides: Sides) -> str:
    mask = joined("&", masks)
    return f", mask={mask.over(merged(sides, mask.sides))}" if mask else ""
