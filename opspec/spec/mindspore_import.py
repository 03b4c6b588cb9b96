"""MindSpore's op-info records as specs: signatures, with no shapes or formula yet."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from opspec.diagnostics import Diagnostic, Span, SpecError
from opspec.spec import limits
from opspec.spec.attrs import ITEM_TYPES, UnfitValue, attr_value
from opspec.spec.document import read_text, scalar_value
from opspec.spec.mindspore import (
    ATTR_TYPES,
    DEFAULT_FORMAT,
    OWN_KEYS,
    Record,
    attr_record,
    cells_of,
    differences,
    tensor_record,
)
from opspec.spec.names import usable_name
from opspec.spec.records import AttrType, OpAttr, OpIOInfo

_LISTS = ("inputs", "outputs", "attr")
_ANY_DTYPE = "any"  # where a record names none
_HEADER = "# Imported from MindSpore. To compile it, give each tensor a shape and add `compute`.\n"


def read_records(path: Path) -> list[Record]:
    """A file of one JSON record a line."""
    records: list[Record] = []
    faults: list[Diagnostic] = []
    lines = re.split(r"\r\n?|\n", read_text(path, limits.RECORDS_FILE_BYTES))
    for number, line in enumerate(lines, 1):
        if not line.strip() or len(faults) >= limits.ERRORS_IN_A_FILE:
            continue
        try:
            records.append(json.loads(line))
            column, problem = 1, _problem(records[-1])
        except json.JSONDecodeError as error:
            column, problem = error.colno, f"not valid JSON: {error.msg}"
        except (RecursionError, ValueError):
            column, problem = 1, "the record is too deep, or has too long a number"
        if problem:
            hint = "an op-info file has one whole JSON record on each line"
            faults.append(
                Diagnostic("bad-value", problem, Span(path, number, column, 1, line), hint)
            )
    if not records and not faults:
        faults.append(Diagnostic("bad-value", "no records", Span(path), "the file is empty"))
    if faults:
        raise SpecError(faults)
    return records


def _problem(record: Any) -> str | None:
    if not isinstance(record, dict) or not isinstance(record.get("op_name"), str):
        return "a record is an object with an `op_name`"
    parts = [record]
    for key in _LISTS:
        entries = record.get(key) or []
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            return f"`{key}` must be a list of objects"
        parts += entries
    if any(key in part for part in parts for key in OWN_KEYS):
        return f"a record cannot have the keys {', '.join(OWN_KEYS)}"
    return None


def spec_files(records: list[Record]) -> Iterator[tuple[str, str]]:
    """A file name and a spec's text for each record."""
    stems: set[str] = set()
    for position, record in enumerate(records):
        spec = _spec(record, position)
        stem = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", spec["op"])
        if kind := re.sub(r"[^A-Za-z0-9]", "", str(record.get("imply_type", "")))[:20]:
            stem += f".{kind}"
        text = yaml.dump(spec, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)
        yield f"{_unused(stem.lower(), stems)}.yaml", _HEADER + text


def _unused(name: str, taken: set[str]) -> str:
    names = (name if number == 1 else f"{name[:90]}_{number}" for number in count(1))
    name = next(each for each in names if each not in taken)
    taken.add(name)
    return name


def _spec(record: Record, position: int) -> Record:
    inputs, outputs, attrs = (record.get(key) or [] for key in _LISTS)
    camel_case = any("paramType" in entry for entry in inputs + outputs + attrs)
    rows = _rows(record.get("dtype_format"))
    types, dtypes = _types(rows, len(inputs) + len(outputs))
    spec = {
        "op": usable_name(record["op_name"], is_op=True),
        "types": types,
        "inputs": _tensors(inputs, dtypes, camel_case),
        "attrs": dict(_attrs(attrs, camel_case)),
        "outputs": _tensors(outputs, dtypes[len(inputs) :], camel_case),
    }
    made = {"op_name": spec["op"], "inputs": inputs, "outputs": outputs, "attr": attrs}
    made["dtype_format"] = [cells_of(row) for row in rows]
    kept = {"position": position, **differences(made, record)}
    if camel_case:
        kept["camel_case"] = True
    if rows:
        kept["rows"] = rows
    return {key: value for key, value in spec.items() if value} | {"mindspore": kept}


def _rows(table: Any) -> list[str]:
    """No rows where the table is too odd to write as text. It is then kept as it is."""
    with suppress(TypeError):
        rows = [" ".join(map(_cell_text, row)) for row in table]
        if [cells_of(row) for row in rows] == table:
            return rows
    return []


def _cell_text(cell: list[str]) -> str:
    text = ":".join(cell)
    return text.removesuffix(f":{DEFAULT_FORMAT}") or text


def _types(rows: list[str], tensors: int) -> tuple[Record, list[str]]:
    """Tensors whose dtypes agree in every row share a type variable."""
    table = [[cell[0] for cell in cells_of(row)] for row in rows]
    variables: dict[tuple[str, ...], str] = {}
    dtypes = []
    for index in range(tensors):
        column = tuple("".join(row[index : index + 1]) or _ANY_DTYPE for row in table)
        if len(set(column)) > 1:
            dtypes.append(
                variables.setdefault(column, f"T{len(variables) + 1 if variables else ''}")
            )
        else:
            dtypes.append(column[0] if column else _ANY_DTYPE)
    return {name: _OneLine(dict.fromkeys(column)) for column, name in variables.items()}, dtypes


def _tensors(entries: list[Record], dtypes: list[str], camel_case: bool) -> Record:
    names: set[str] = set()
    tensors = {}
    for index, (entry, dtype) in enumerate(zip(entries, dtypes, strict=False)):
        name = _unused(usable_name(str(entry.get("name", ""))), names)
        param_type = entry.get("paramType" if camel_case else "param_type")
        optional, is_list = param_type == "optional", param_type == "dynamic"
        tensor = OpIOInfo(index, name, dtype, (), optional=optional, is_list=is_list)
        kept = differences(tensor_record(tensor, camel_case), entry)
        fields = {"dtype": dtype, "optional": optional, "list": is_list, "mindspore": kept}
        tensors[name] = _Entry({key: value for key, value in fields.items() if value})
    return tensors


def _attrs(entries: list[Record], camel_case: bool) -> Iterator[tuple[str, Record]]:
    names: set[str] = set()
    for entry in entries:
        name, type_ = _unused(usable_name(str(entry.get("name", ""))), names), _attr_type(entry)
        required = entry.get("paramType" if camel_case else "param_type") != "optional"
        default = _parsed(entry.get("defaultValue" if camel_case else "default_value"), type_)
        default = None if required else default
        choices: tuple[str, ...] = ()
        if type_ == "str" and "," in str(entry.get("value")):
            choices = tuple(dict.fromkeys(each.strip() for each in str(entry["value"]).split(",")))
            choices = choices if default is None or default in choices else ()
        attr = OpAttr(name, type_, required, default, choices)
        fields = _Entry(type=type_)
        if not required:
            fields["default"] = default
        if choices:
            fields["choices"] = choices
        if kept := differences(attr_record(attr, camel_case), entry):
            fields["mindspore"] = kept
        yield name, fields


def _attr_type(entry: Record) -> AttrType:
    """The nearest of ours. The record's own is kept beside it where they differ."""
    theirs = str(entry.get("type")).lower()
    for ours, spelling in ATTR_TYPES.items():
        if spelling.lower() == theirs:
            return ours
    return "ints" if theirs.startswith("list") and "int" in theirs else "str"


def _parsed(text: Any, type_: AttrType) -> Any:
    """A default, from the text that a record has for it. None if it is not one of this type."""
    if not isinstance(text, str) or text == "None":
        return None
    value = text if type_ == "str" else scalar_value(text.strip())
    if type_ in ITEM_TYPES:
        value = [scalar_value(item) for item in re.findall(r"[^\s,\[\]()]+", text)]
    with suppress(UnfitValue):
        return attr_value(value, type_)
    return None


class _Entry(dict[str, Any]):
    """A mapping written on one line."""


class _OneLine(list[str]):
    """A list written on one line."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        """Quotes what YAML 1.2 would read as a number, such as 1e-6, though YAML 1.1 would not."""
        style = None if scalar_value(text) == text and text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(
    _Entry, lambda d, it: d.represent_mapping("tag:yaml.org,2002:map", it, True)
)
_Dumper.add_representer(
    _OneLine, lambda d, it: d.represent_sequence("tag:yaml.org,2002:seq", it, True)
)
