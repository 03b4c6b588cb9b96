"""The check against schema.json, with its errors put in a user's terms."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from opspec.diagnostics import Code, Diagnostic, nearest, suggest
from opspec.spec.document import Document, Keys

SCHEMA_PATH = Path(__file__).with_name("schema.json")

_TYPE_NAMES = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "boolean": "true or false",
    "integer": "an integer",
    "number": "a number",
}
_SYNONYMS = {
    "name": "op",
    "description": "doc",
    "formula": "compute",
    "forward": "compute",
    "gradient": "backward",
    "grad": "backward",
    "attributes": "attrs",
    "params": "attrs",
    "dimensions": "dims",
    "dims": "shape",
    "enum": "choices",
}


@cache
def schema() -> dict[str, Any]:
    return json.loads(SCHEMA_PATH.read_text(encoding="utf-8"))


def schema_faults(document: Document) -> Iterator[tuple[Keys, Diagnostic]]:
    """Each fault, with the keys of the value that it makes unusable."""
    for error in Draft202012Validator(schema()).iter_errors(document.data):
        keys: Keys = tuple(error.absolute_path)
        rules: Any = error.schema
        data: Any = error.instance
        if error.validator == "additionalProperties":
            for key in data:
                if key not in rules["properties"]:
                    yield (*keys, key), _unknown_key(document, (*keys, key), rules["properties"])
        elif error.validator == "required":
            for key in rules["required"]:
                if key not in data:
                    hint = rules["properties"][key]["description"]
                    message = f"{_subject(keys)} has no `{key}`"
                    fault = Diagnostic("missing-key", message, document.key_span(keys), hint)
                    yield (*keys, key), fault
        else:
            yield keys, _bad_value(document, keys, error)


def mend_keys(document: Document) -> Iterator[Diagnostic]:
    """Take each misspelt top-level key for the one meant, so that the rest can be checked."""
    known = schema()["properties"]
    for key in list(document.data) if isinstance(document.data, dict) else ():
        meant = key if key in known else intended_key(key, known)
        if meant and meant not in document.data:
            yield _unknown_key(document, (key,), known)
            document.rename(key, meant)


def intended_key(key: str, known: Any) -> str | None:
    return _SYNONYMS[key] if _SYNONYMS.get(key) in known else nearest(key, known)


def shown(value: Any) -> str:
    if isinstance(value, dict):
        return "a mapping"
    text = json.dumps(value, ensure_ascii=False)
    return "empty" if value is None else text if len(text) < 60 else text[:56] + "..."


def _subject(keys: Keys) -> str:
    if not keys:
        return "the spec"
    return f"an item of {_subject(keys[:-1])}" if isinstance(keys[-1], int) else f"`{keys[-1]}`"


def _unknown_key(document: Document, keys: Keys, known: dict[str, Any]) -> Diagnostic:
    key = str(keys[-1])
    hint = suggest(intended_key(key, known) or key, known, "the keys here are")
    place = document.places[keys]
    if ":" in key:
        hint = "put a space after the colon"
    elif key.startswith("\xa0"):
        hint = "it is indented with no-break spaces (U+00A0); use ordinary ones"
    elif len(keys) > 1 and place[:2] == place[2:4]:
        hint = "inside `{...}` a comma ends the value: put text that has commas in quotes"
    return Diagnostic("unknown-key", f"unknown key `{key}`", document.key_span(keys), hint)


def _bad_value(document: Document, keys: Keys, error: ValidationError) -> Diagnostic:
    code: Code = "bad-value"
    rules: Any = error.schema
    hint = rules.get("description", "put text in quotes if it looks like something else")
    if error.validator == "type":
        types = [rules["type"]] if isinstance(rules["type"], str) else rules["type"]
        wanted = " or ".join(_TYPE_NAMES[name] for name in types if name != "null")
        problem = f"must be {wanted}, but is {shown(error.instance)}"
    elif error.validator == "enum":
        problem = f"cannot be {shown(error.instance)}"
        hint = suggest(str(error.instance), rules["enum"], "the choices are")
    elif error.validator == "pattern":
        problem = "is not in the right form"
    elif error.validator == "minItems" or "minItems" in rules:
        problem = f"has too {'few' if error.validator == 'minItems' else 'many'} items"
    else:
        code, hint = "over-limit", "split the op, or leave some out"
        problem = f"has more than {error.validator_value} entries"
    return Diagnostic(code, f"{_subject(keys)} {problem}", document.span(keys), hint)
