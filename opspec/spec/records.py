"""What a spec says, as frozen records that know nothing of any target."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from opspec.diagnostics import OpspecError, listed
from opspec.runtime.call import Declared

if TYPE_CHECKING:
    from opspec.spec.document import Document

AttrType = Literal["float", "int", "bool", "str", "dtype", "ints", "floats"]
ParamType = Literal["required", "optional", "dynamic"]
ANY_STRIDES = "strided"  # the format of every tensor of a compiled op


@dataclass(frozen=True)
class TypeVariable:
    name: str
    choices: tuple[str, ...]  # dtypes, dtype attrs, or earlier variables


@dataclass(frozen=True)
class OpIOInfo:
    index: int
    name: str
    dtype: str  # a dtype, a type variable or a dtype attr
    shape: tuple[str, ...]  # as in Declared
    doc: str = ""
    optional: bool = False
    inplace: bool = False
    is_list: bool = False
    constant: bool = False
    test_range: tuple[float | str, float | str] | None = None  # a string names a dimension
    has_shape: bool = True  # False in an imported signature, whose `shape` is empty
    mindspore: Mapping[str, Any] = field(default_factory=dict, hash=False)  # as in OpInfo

    @property
    def param_type(self) -> ParamType:
        return "dynamic" if self.is_list else "optional" if self.optional else "required"

    @property
    def declared(self) -> Declared:
        return Declared(
            self.name, self.dtype, self.shape, self.optional, self.inplace, self.is_list
        )


@dataclass(frozen=True)
class OpAttr:
    name: str
    type: AttrType
    required: bool
    default: Any = None  # None on an attr that is not required makes it optional
    choices: tuple[Any, ...] = ()  # always filled for str and dtype
    doc: str = ""
    mindspore: Mapping[str, Any] = field(default_factory=dict, hash=False)  # as in OpInfo

    @property
    def optional(self) -> bool:
        return not self.required and self.default is None


@dataclass(frozen=True)
class Example:
    batch: tuple[int, ...]
    sizes: Mapping[str, int]
    attrs: Mapping[str, Any]
    dtypes: Mapping[str, str]  # only the type variables that it names
    absent: tuple[str, ...] = ()  # optional tensors that it sets to null


class Row(NamedTuple):
    """One supported combination: a dtype and a format for each input, then for each output."""

    dtypes: tuple[str, ...]
    formats: tuple[str, ...]


@dataclass(frozen=True)
class Cost:
    """The work of one call, as expressions of the formula language over the dimensions."""

    elements: str  # read and written, each tensor once
    operations: str  # a multiply-add counts as two


@dataclass(frozen=True)
class OpInfo:
    name: str
    doc: str
    types: tuple[TypeVariable, ...]
    inputs: tuple[OpIOInfo, ...]
    attrs: tuple[OpAttr, ...]
    outputs: tuple[OpIOInfo, ...]
    examples: tuple[Example, ...]
    path: Path
    document: Document = field(repr=False, compare=False)  # the file, for diagnostics
    dims: Mapping[str, str] = field(default_factory=dict)
    require: tuple[str, ...] = ()
    compute: str = ""
    backward: str = ""
    impl: str | None = None  # package.module:function
    # Of an imported record: its dtype rows, and whatever else the fields above cannot hold.
    listed_rows: tuple[Row, ...] = ()
    mindspore: Mapping[str, Any] | None = None
    # Derived from the formula, or copied from an imported record.
    fusion_type: str = "OPAQUE"
    pattern: str = ""
    cost: Cost | None = None

    @property
    def text(self) -> str:
        """The spec as its file has it."""
        return self.document.text

    @property
    def tensors(self) -> tuple[OpIOInfo, ...]:
        return self.inputs + self.outputs

    @property
    def arguments(self) -> tuple[OpIOInfo | OpAttr, ...]:
        """In call order."""
        return self.inputs + self.attrs

    @property
    def is_signature(self) -> bool:
        """It was imported, and nothing says yet what it computes."""
        return not self.compute and not self.impl

    @property
    def kind(self) -> str:
        """How it is implemented: triton, python, or the `imply_type` of an imported record."""
        if self.is_signature:
            return self._recorded("imply_type")
        return "python" if self.impl else "triton"

    @property
    def kernel_name(self) -> str:
        """The function that does the work, or the stem of the generated kernels' names."""
        if self.is_signature:
            return self._recorded("kernel_name", "kernel")
        return self.impl.partition(":")[2] if self.impl else self.name

    @property
    def binary_name(self) -> str:
        """The file of compiled kernels, within a package."""
        if self.is_signature:
            return self._recorded("binfile_name", "binfile")
        return "" if self.impl else f"{self.name}/{{target}}.store"

    def _recorded(self, *spellings: str) -> str:
        record = self.mindspore or {}
        return next((str(record[key]) for key in spellings if key in record), "")

    @property
    def ref_pairs(self) -> tuple[tuple[int, int], ...]:
        """(result, input) indices of each input that is overwritten.

        Results are the outputs, then the in-place inputs. An imported record instead gives such an
        output its input's name.
        """
        named = {tensor.name: tensor.index for tensor in self.inputs}
        written = [tensor for tensor in self.inputs if tensor.inplace]
        results = enumerate([*self.outputs, *written])
        return tuple((n, named[tensor.name]) for n, tensor in results if tensor.name in named)

    @property
    def variables(self) -> dict[str, tuple[str, ...]]:
        """The choices of each dtype attr and type variable, each after those that it names."""
        attrs = {attr.name: attr.choices for attr in self.attrs if attr.type == "dtype"}
        return attrs | {variable.name: variable.choices for variable in self.types}

    def dtypes_of(self, dtype: str) -> tuple[str, ...]:
        """Every dtype that a dtype, type variable or dtype attr may be."""
        known: dict[str, tuple[str, ...]] = {}
        for name, choices in self.variables.items():
            found = (each for choice in choices for each in known.get(choice, (choice,)))
            known[name] = tuple(dict.fromkeys(found))
        return known.get(dtype, (dtype,))

    def dtype_rows(self) -> list[dict[str, str]]:
        """Every assignment of dtypes to the dtype attrs and type variables."""
        return list(assignments(self.variables))

    def rows(self) -> tuple[Row, ...]:
        if self.is_signature:
            return self.listed_rows
        formats = (ANY_STRIDES,) * len(self.tensors)
        dtypes = (
            tuple(row.get(tensor.dtype, tensor.dtype) for tensor in self.tensors)
            for row in self.dtype_rows()
        )
        return tuple(Row(each, formats) for each in dict.fromkeys(dtypes))

    def find_row(self, *dtypes: object) -> Row:
        """The first row that starts with these dtypes, given as names or torch dtypes.

        None matches any dtype, as for an optional tensor that is left out.
        """
        wanted = [dtype and str(dtype).removeprefix("torch.") for dtype in dtypes]
        rows = self.rows()
        for row in rows:
            pairs = zip(wanted, row.dtypes, strict=False)
            if len(wanted) <= len(row.dtypes) and all(want in (None, has) for want, has in pairs):
                return row
        table = "".join(f"\n  {', '.join(row.dtypes)}" for row in rows)
        names = ", ".join(tensor.name for tensor in self.tensors)
        raise OpspecError(f"{self.name} has no row for {listed(wanted)}. Rows for {names}:{table}")


def assignments(variables: Mapping[str, tuple[str, ...]]) -> Iterator[dict[str, str]]:
    """Each way to give every variable one of its choices, where a choice may name a variable."""
    if not variables:
        yield {}
        return
    *earlier, (name, choices) = variables.items()
    for row in assignments(dict(earlier)):
        for dtype in dict.fromkeys(row.get(choice, choice) for choice in choices):
            yield {**row, name: dtype}
