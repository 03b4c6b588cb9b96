"""From a document to its OpInfo, with every check that needs no formula."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from opspec.diagnostics import Code, Diagnostic, Span
from opspec.runtime.call import BATCH, UNIT
from opspec.runtime.dtypes import DTYPES
from opspec.spec import limits
from opspec.spec.attrs import UnfitValue, attr_value
from opspec.spec.consistency import consistency_faults
from opspec.spec.document import Document, Keys
from opspec.spec.examples import read_example
from opspec.spec.mindspore import with_recorded_traits
from opspec.spec.names import DIMENSION, dtype_hint, name_problem, usable_name
from opspec.spec.records import OpAttr, OpInfo, OpIOInfo, TypeVariable, assignments
from opspec.spec.schema import intended_key, mend_keys, schema, schema_faults, shown

_SHORT_TENSOR = re.compile(r"\s*([^\[\]\s]+)\s*\[([^\[\]]*)\]\s*")
_SHAPE_WORD = re.compile(r"[^,\s][^,]*")
_SECTIONS = ("types", "inputs", "attrs", "outputs", "dims")


class _Enough(Exception):
    """The spec is past a limit, or has too many faults to go on."""


class Description:
    """Reads as much of a spec as is sound, so that the formula's faults can be found as well."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.faults = [*document.faults, *mend_keys(document)][: limits.ERRORS_IN_A_FILE]
        self.broken: set[str] = set()  # names whose declaration is at fault
        self.complete = True  # no whole section is unusable
        self.has_all_variables = True  # nor is one that declares dtypes
        self.unusable: set[Keys] = set()
        for keys, fault in islice(schema_faults(document), limits.ERRORS_IN_A_FILE):
            self.faults.append(fault)
            self.unusable.add(keys)
        self.data = self._sound_part()
        self.is_signature = "mindspore" in self.data and not {"compute", "impl"} & set(self.data)
        self.variables: list[str] = []  # the dtype attrs and type variables read so far
        try:
            self.op = self._op()
        except _Enough:
            self.complete = False
            self.op = OpInfo("", "", (), (), (), (), (), document.path, document)

    def report(self, code: Code, message: str, span: Span, hint: str) -> None:
        self.faults.append(Diagnostic(code, message, span, hint))
        if code == "over-limit" or len(self.faults) >= limits.ERRORS_IN_A_FILE:
            raise _Enough

    def _sound_part(self) -> dict[str, Any]:
        """The data less what the schema refused, so that no fault is reported twice."""
        if not isinstance(self.document.data, dict):
            self.complete = False
            return {}
        known, data = schema()["properties"], {}
        spoilt = {keys[:2] for keys in self.unusable}
        for key, value in self.document.data.items():
            if key not in known or (key,) in spoilt:
                meant = key if key in known else intended_key(key, known)
                self.complete &= meant not in (*_SECTIONS, "compute", "impl", "mindspore")
                self.has_all_variables &= meant not in ("types", "attrs", "mindspore")
            elif key in _SECTIONS:
                entries = value or {}
                self.broken.update(name for name in entries if (key, name) in spoilt)
                data[key] = {name: entries[name] for name in entries if (key, name) not in spoilt}
            elif not any(keys[:1] == (key,) for keys in spoilt):
                data[key] = value
        return data

    def _entries(self, section: str) -> Iterator[tuple[str, Any]]:
        for name, value in self.data.get(section, {}).items():
            self._check_name(name, self.document.key_span((section, name)))
            yield name, value

    def _check_name(self, name: str, span: Span, is_op: bool = False) -> None:
        if problem := name_problem(name, is_op):
            hint = f"use another, such as `{usable_name(name, is_op)}`"
            self.report("bad-name", f"`{name}` cannot be used as a name: {problem}", span, hint)

    def _op(self) -> OpInfo:
        data, document = self.data, self.document
        if "op" in data:
            self._check_name(data["op"], document.span(("op",)), is_op=True)
        self._check_length()
        attrs = [self._attr(name, entry) for name, entry in self._entries("attrs")]
        self.variables = [attr.name for attr in attrs if attr.type == "dtype"]
        types = [self._variable(name, choices) for name, choices in self._entries("types")]
        inputs, outputs = self._tensors("inputs"), self._tensors("outputs")
        op = OpInfo(
            name=data.get("op", ""),
            doc=_doc(data),
            types=tuple(types),
            inputs=inputs,
            attrs=tuple(attrs),
            outputs=outputs,
            examples=(),
            path=document.path,
            document=document,
            dims={name: str(size) for name, size in self._entries("dims")},
            require=tuple(data.get("require") or ()),
            compute=data.get("compute", ""),
            backward=data.get("backward", ""),
            impl=data.get("impl"),
            mindspore=data.get("mindspore"),
        )
        if self.is_signature:
            return with_recorded_traits(op)
        if not self.complete:
            return op
        self.faults += consistency_faults(op, self.broken)
        rows = self._dtype_rows(op)
        examples = [
            read_example(op, rows, ("examples", number), entry, self.report)
            for number, entry in enumerate(data.get("examples") or ())
            if not self.broken
        ]
        return replace(op, examples=tuple(examples))

    def _check_length(self) -> None:
        data = self.data
        texts = [data.get("compute", ""), data.get("backward", ""), *(data.get("require") or ())]
        texts += map(str, data.get("dims", {}).values())
        if sum(map(len, texts)) > limits.FORMULA_LENGTH:
            message = f"the formulas are longer than {limits.FORMULA_LENGTH:,} characters"
            self.report("over-limit", message, self.document.key_span(("compute",)), "split the op")

    def _dtype_rows(self, op: OpInfo) -> list[dict[str, str]]:
        rows = list(islice(assignments(op.variables), limits.DTYPE_ROWS + 1))
        if len(rows) > limits.DTYPE_ROWS:
            message = f"the type variables allow more than {limits.DTYPE_ROWS:,} combinations"
            hint = "let tensors share a variable, or list fewer dtypes"
            self.report("over-limit", message, self.document.key_span(("types",)), hint)
        return rows

    def _attr(self, name: str, entry: dict[str, Any]) -> OpAttr:
        keys, type_ = ("attrs", name), entry["type"]

        def checked(value: Any, where: Keys, choices: tuple[Any, ...] = ()) -> Any:
            try:
                return attr_value(value, type_, choices)
            except UnfitValue as hint:
                message = f"the {type_} attr `{name}` cannot be {shown(value)}"
                self.report("bad-value", message, self.document.span((*keys, *where)), str(hint))
                self.broken.add(name)
                return None

        given = [checked(each, ("choices", n)) for n, each in enumerate(entry.get("choices", ()))]
        choices = tuple(dict.fromkeys(each for each in given if each is not None))
        if type_ == "dtype":
            choices = choices or tuple(DTYPES)
        elif type_ == "str" and not given and not self.is_signature:
            message = f"the str attr `{name}` has no `choices`"
            hint = "list the values that it may take, as in `choices: [mean, sum]`"
            self.report("missing-key", message, self.document.key_span(keys), hint)
            self.broken.add(name)
        default = entry.get("default")
        if default is not None:
            default = checked(default, ("default",), choices)
        doc = _doc(entry)
        kept = entry.get("mindspore", {})
        return OpAttr(name, type_, "default" not in entry, default, choices, doc, kept)

    def _variable(self, name: str, choices: list[str]) -> TypeVariable:
        if name in DTYPES or name in self.variables:
            message = f"`{name}` is already a dtype or a dtype attr"
            span = self.document.key_span(("types", name))
            self.report("name-clash", message, span, "call the variable something else, such as T")
            self.broken.add(name)
        for number, choice in enumerate(choices):
            if not self._known_dtype(choice, self.document.span(("types", name, number))):
                self.broken.add(name)
        self.variables.append(name)
        return TypeVariable(name, tuple(dict.fromkeys(choices)))

    def _known_dtype(self, dtype: str, span: Span) -> bool:
        if dtype in self.broken or not self.has_all_variables:
            return False
        if dtype in DTYPES or dtype in self.variables or self.is_signature:
            return True
        hint = dtype_hint(dtype, self.variables)
        if dtype in self.data.get("types", {}):
            hint = "a list may name only the variables above it"
        self.report("unknown-dtype", f"unknown dtype `{dtype}`", span, hint)
        return False

    def _tensors(self, section: str) -> tuple[OpIOInfo, ...]:
        tensors = []
        for index, (name, entry) in enumerate(self._entries(section)):
            faults_before = len(self.faults)
            tensor = self._tensor((section, name), index, entry)
            if tensor is None or len(self.faults) > faults_before:
                self.broken.add(name)
            else:
                tensors.append(tensor)
        return tuple(tensors)

    def _tensor(self, keys: tuple[str, str], index: int, entry: Any) -> OpIOInfo | None:
        document, name = self.document, keys[1]
        if isinstance(entry, dict):
            dtype, dtype_span = entry["dtype"], document.span((*keys, "dtype"))
            words = [
                (str(word), document.span((*keys, "shape", number)))
                for number, word in enumerate(entry.get("shape", ()))
            ]
            if "shape" not in entry and not self.is_signature:
                hint = "write {dtype: T, shape: [..., N]}; a scalar has `shape: []`"
                self.report(
                    "missing-key", f"`{name}` has no `shape`", document.key_span(keys), hint
                )
                return None
        elif match := _SHORT_TENSOR.fullmatch(entry):
            dtype, dtype_span = match[1], document.span_within(keys, entry, *match.span(1))
            found = islice(_SHAPE_WORD.finditer(entry, *match.span(2)), limits.RANK + 1)
            words = [(w[0].strip(), document.span_within(keys, entry, *w.span())) for w in found]
            entry = {"shape": words}
        else:
            message = f"`{name}` must be a dtype with its dimensions, but is {shown(entry)}"
            hint = "write T[..., N], or float32[] for a scalar"
            self.report("bad-shape", message, document.span(keys), hint)
            return None
        known = self._known_dtype(dtype, dtype_span)
        tensor = OpIOInfo(
            index=index,
            name=name,
            dtype=dtype,
            shape=self._shape(words),
            doc=_doc(entry),
            optional=entry.get("optional", False),
            inplace=entry.get("inplace", False),
            is_list=entry.get("list", False),
            constant=entry.get("constant", False),
            test_range=tuple(entry["test_range"]) if "test_range" in entry else None,
            has_shape="shape" in entry,
            mindspore=entry.get("mindspore", {}),
        )
        return tensor if known else None

    def _shape(self, words: list[tuple[str, Span]]) -> tuple[str, ...]:
        if len(words) > limits.RANK:
            message = f"a tensor has more than {limits.RANK} dimensions"
            self.report("over-limit", message, words[limits.RANK][1], "let `...` stand for some")
        shape: list[str] = []
        for word, span in words[: limits.RANK]:
            if re.fullmatch(r"[0-9]{1,18}", word):
                word = str(int(word))
                while word in shape and word != UNIT:
                    word += "'"
            elif word in shape and word == BATCH:
                self.report("bad-shape", "`...` stands twice in one tensor", span, "name one part")
            elif word in shape:
                hint = (
                    f"give the second its own name, and tie them with `dims: {{{word}2: {word}}}`"
                )
                self.report("bad-shape", f"`{word}` stands twice in one tensor", span, hint)
            elif word != BATCH and not DIMENSION.fullmatch(word):
                self.report("bad-shape", f"`{word}` is not a dimension", span, _shape_hint(word))
            elif word != BATCH:
                self._check_name(word, span)
            shape.append(word)
        return tuple(shape)


def _doc(entry: dict[str, Any]) -> str:
    return (entry.get("doc") or "").strip()


def _shape_hint(word: str) -> str:
    if re.fullmatch(r"[a-z]\w*", word):
        return f"a dimension starts with a capital, as in `{word.capitalize()}`"
    if word in ("\u2026", "*", "..", "...."):
        return "write three dots, `...`, for any number of dimensions"
    if re.search(r"[-+*/%]", word[1:]):
        return f"name it, and compute it under `dims`, as in `H: {word}`"
    return "write names that start with a capital, fixed sizes or `...`, with commas between"
