"""Products of matrices in a kernel."""

from __future__ import annotations

from opspec.codegen.kernel_memory import Accesses
from opspec.codegen.kernel_reductions import Finish, Reducer, triton_dtype
from opspec.codegen.kernel_text import Sides, Value, merged, spell, with_lanes
from opspec.codegen.kernel_values import Values
from opspec.codegen.kernel_window import Window
from opspec.ir.graph import Node
from opspec.ir.tile import TileProgram, masked_read
from opspec.names import describe


class Products:
    def __init__(
        self,
        window: Window,
        values: Values,
        reducer: Reducer,
        memory: Accesses,
        program: TileProgram,
    ) -> None:
        self._window, self._body, self._values = window, window.body, values
        self._reducer, self._memory, self._program = reducer, memory, program
        self.shapes: dict[tuple[int, int, int], None] = {}

    def in_block(self, node: Node) -> Value:
        left, right = (self._operand(arg, node) for arg in node.args)
        sides = self._window.sides(node.axes)
        zeros = f"tl.zeros({self._window.shape(sides)}, {triton_dtype(node.kind, self._window)})"
        return self._multiplied(node, left, right, Value(zeros, sides))

    def accumulate(self, node: Node) -> Finish:
        reducer, sides = self._reducer, self._window.sides(node.axes)
        shape = self._window.shape(sides)
        total = so_far = reducer.state(
            ("total", node), describe(node), shape, sides, "0", node.kind
        )
        if node.op == "sum_exp":
            self._values.compute(node.args[:1])
            terms, factor = reducer.softmax_terms(node, self._values.get(node.args[0]))
            right = self._operand(node.args[1], node)
            is_cast = node.args[1].op == "cast"
            dtype = self._window.dtype(node.args[1].params[0]) if is_cast else f"{right.text}.dtype"
            left = spell(f"conversions.narrow({{}}, {dtype})", terms)
            so_far = spell("{} * {}", total, factor)
        else:
            left, right = (self._operand(arg, node) for arg in node.args)
        reducer.update([total], self._multiplied(node, left, right, so_far))
        reducer.carried += 1
        return lambda: total

    def _multiplied(self, node: Node, left: Value, right: Value, total: Value) -> Value:
        (inner,), (rows, columns) = map(with_lanes, (self._window.sides(node.params), total.sides))
        self.shapes[rows, columns, inner] = None
        if rows not in left.sides:
            left, right = right, left
        operands = f"{_oriented(left, (rows, inner))}, {_oriented(right, (inner, columns))}"
        tf32 = self._window.parameter("tf32")
        return Value(f"products.dot({operands}, {total.text}, {tf32})", total.sides)

    def _operand(self, node: Node, product: Node) -> Value:
        """In the dtype that it is multiplied in, with zeros past the end of the summed axis."""
        window, source = self._window, node.args[0] if node.op == "cast" else node
        read = masked_read(source) if source.kind == node.kind else None
        key = ("operand", node, None if read else product.params)
        if found := self._body.find(key):
            return found
        dtype = window.dtype(node.params[0]) if node.op == "cast" else None
        sides = window.sides(node.axes)
        if self._program.persistent:
            value = self._memory.load_block(node, self._body.prelude)
        elif read:
            value = self._values.reads.load(read[0], padded=True, where=read[1])
            if self._is_streamed_matrix(source):
                flag = window.parameter("copy_engine")
                block = self._memory.load_block(source, provided=flag)
                value = spell(f"{{}} if {flag} else {{}}", block, value)
            value = spell(f"products.operand({{}}, {dtype})", value) if dtype else value
        else:
            self._values.compute([source])
            summed = window.sides(product.params)
            if dtype and (unpacked := self._values.packing.operand(source, dtype, summed)):
                value = unpacked
            else:
                value = window.padded(self._values.wide(source), summed, "0")
                value = spell(f"conversions.narrow({{}}, {dtype})", value) if dtype else value
        value = Value(window.filling(value, sides), sides)
        return self._body.define(key, f"{describe(source)}_tile", value)

    def _is_streamed_matrix(self, node: Node) -> bool:
        """Whether a loop over pairs loads it from a plain matrix, one tile after another."""
        window, sides = self._window, with_lanes(self._window.sides(node.axes))
        is_plain = len(sides) == 2 and all(len(window.folded_into(side)) == 1 for side in sides)
        in_loop = bool(with_lanes(window.loops(node.axes)))
        return self._program.pairs and node.op == "input" and is_plain and in_loop


def _oriented(matrix: Value, order: Sides) -> str:
    return matrix.text if order == merged(order) else f"tl.trans({matrix.text})"
