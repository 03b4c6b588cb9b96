"""YAML 1.2 or JSON, as plain data that remembers where each key and value stood."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from opspec.diagnostics import Code, Diagnostic, Span, SpecError
from opspec.spec import limits

Keys = tuple[str | int, ...]  # the way from the top of a document to a value

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_NOT_YAML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_SURROGATE_PAIR = re.compile(r"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)
_KEY_AND_NO_BREAK_SPACE = re.compile(r"(?m)^ *\w+:\xa0")
_INT = re.compile(r"[-+]?[0-9]{1,100}")
_BASED_INT = re.compile(r"0o[0-7]{1,100}|0x[0-9a-fA-F]{1,100}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_TOO_DEEP = f"lists and mappings are nested more than {limits.NESTING} deep"
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# What stands for one character of a scalar's value, by the scalar's style. Blanks match group 1.
_CHARACTER = {
    '"': re.compile(r"(\\[nrt \t]|\\$)|\\(?:x..|u....|U........|.)|\S"),
    "'": re.compile(r"''|\S"),
}


class Place(NamedTuple):
    """Lines and columns from 0, the end excluded."""

    line: int
    column: int
    end_line: int
    end_column: int
    style: str = ""  # of a scalar: its quote, | or >


@dataclass
class Document:
    path: Path
    text: str
    data: Any = None
    faults: list[Diagnostic] = field(default_factory=list)  # those that did not stop the reading
    places: dict[Keys, Place] = field(default_factory=dict)
    key_places: dict[Keys, Place] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.lines = _LINE_BREAK.split(self.text)
        self._characters: dict[Keys, list[tuple[int, int]]] = {}

    def span_at(self, line: int, column: int, length: int = 1) -> Span:
        text = self.lines[line] if line < len(self.lines) else ""
        return Span(self.path, line + 1, column + 1, max(length, 1), text)

    def span_of(self, place: Place) -> Span:
        end = place.end_column if place.end_line == place.line else place.column + 1
        return self.span_at(place.line, place.column, end - place.column)

    def span(self, keys: Keys) -> Span:
        """A value on one line; for a longer one, its key."""
        while keys not in self.places:
            keys = keys[:-1]
        place = self.places[keys]
        return self.span_of(
            place if place.line == place.end_line else self.key_places.get(keys, place)
        )

    def key_span(self, keys: Keys) -> Span:
        return self.span_of(self.key_places[keys]) if keys in self.key_places else self.span(keys)

    def rename(self, old: str, new: str) -> None:
        """Read what stands under a top-level key as if it stood under another."""
        self.data = {new if key == old else key: value for key, value in self.data.items()}
        for places in (self.places, self.key_places):
            places |= {(new, *keys[1:]): at for keys, at in places.items() if keys[:1] == (old,)}

    def span_within(self, keys: Keys, text: str, start: int, end: int) -> Span:
        """Where `text[start:end]` stands in the file, `text` being the scalar at `keys`.

        Quoting, indenting and folding only add or remove blanks, so the other characters of the
        value can be counted off against those of the file, from the scalar's end.
        """
        if keys not in self._characters:
            self._characters[keys] = list(self._find_characters(self.places[keys]))
        positions = self._characters[keys]
        start = min(start, len(text.rstrip()) - 1)
        first = len("".join(text[start:].split()))
        last = min(first, len("".join(text[end:].split())) + 1)
        if not 0 < first <= len(positions):
            return self.span(keys)
        (line, column), (end_line, end_column) = positions[-first], positions[-last]
        stop = end_column + 1 if end_line == line else len(self.lines[line])
        return self.span_at(line, column, stop - column)

    def _find_characters(self, place: Place) -> Iterator[tuple[int, int]]:
        pattern, quote = _CHARACTER.get(place.style, re.compile(r"\S")), place.style in _CHARACTER
        for line, text in enumerate(self.lines[place.line : place.end_line + 1], place.line):
            start = place.column + quote if line == place.line else 0
            end = place.end_column - quote if line == place.end_line else len(text)
            for match in pattern.finditer(text, start, end):
                if not match.lastindex:
                    yield line, match.start()


def read_document(path: Path) -> Document:
    return parse_document(read_text(path, limits.FILE_BYTES), path)


def read_text(path: Path, most_bytes: int) -> str:
    """A file in UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        message = f"cannot read this file: {error.strerror}"
        raise refusal("unreadable-file", message, Span(path), "check the path") from None
    if len(data) > most_bytes:
        message = f"the file is larger than the limit of {most_bytes >> 20} MiB"
        raise refusal("over-limit", message, Span(path), "check that this is the right file")
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        shown = Document(path, data.decode(encoding, "replace"))
        span = _span_at_offset(shown, shown.text.find("\ufffd"))
        message = f"byte 0x{error.object[error.start]:02x} is not valid {error.encoding.upper()}"
        raise refusal("bad-encoding", message, span, "save the file as UTF-8") from None


def parse_document(text: str, path: Path) -> Document:
    if path.suffix.lower() == ".json":  # JSON may spell one character as two escapes; YAML not
        text = _SURROGATE_PAIR.sub(_as_one_escape, text)
    document = Document(path, text)
    if control := _NOT_YAML.search(text):
        message = f"the file holds the control character U+{ord(control[0]):04X}"
        span = _span_at_offset(document, control.start())
        raise refusal("bad-encoding", message, span, "remove it; a spec is plain text")
    try:
        _Composer(document).compose()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(document, error) from None
    return document


def refusal(code: Code, message: str, span: Span, hint: str) -> SpecError:
    return SpecError([Diagnostic(code, message, span, hint)])


def scalar_value(text: str) -> Any:
    """An unquoted scalar under YAML 1.2's core schema."""
    if _INT.fullmatch(text):
        return int(text)
    if _BASED_INT.fullmatch(text):
        return int(text, 0)
    if _FLOAT.fullmatch(text):
        return float(text)
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    return _WORDS.get(text, text)


def _as_one_escape(match: re.Match[str]) -> str:
    if len(match[0]) == 2:
        return match[0]
    character = json.loads(f'"{match[0].lower()}"')
    return f"\\U{ord(character):08x}"


def _span_at_offset(document: Document, offset: int) -> Span:
    before = _LINE_BREAK.split(document.text[:offset])
    return document.span_at(len(before) - 1, len(before[-1]))


def _syntax_error(document: Document, error: yaml.MarkedYAMLError) -> SpecError:
    mark = error.problem_mark
    if error.context_mark and (mark is None or mark.line >= len(document.lines) - 1):
        mark = error.context_mark if mark is None or mark.column == 0 else mark
    span = document.span_at(mark.line, mark.column) if mark else Span(document.path)
    if mark and (key := _KEY_AND_NO_BREAK_SPACE.search(document.text)):
        # To YAML that line is plain text, and the parser stops only at a later one.
        span = min(span, _span_at_offset(document, key.end() - 1), key=lambda each: each.line)
    problem, context, line = error.problem or "", error.context or "", span.line_text
    opened = error.context_mark.line + 1 if error.context_mark else span.line
    if "nesting" in problem:  # the parser looks far ahead, and has a limit of its own
        return refusal("over-limit", _TOO_DEEP, span, "check the brackets")
    if re.match(r" *\t", line) and "flow" not in context:
        problem, hint = "a tab in the indentation", "indent with spaces"
    elif line.startswith("```"):
        problem, hint = "a Markdown fence", "remove the lines of backticks"
    elif re.search(r"(?m)^\s*(//|/\*)", document.text):
        problem, hint = "a comment that starts with a slash", "start comments with `#`"
    elif "\xa0" in line:
        problem, hint = "a no-break space (U+00A0)", "replace it with an ordinary space"
    elif "flow" in context and re.search(r"\w\[", line):
        problem = "`[` inside `{...}` or `[...]` needs quotes"
        hint = 'quote the value, as in {x: "T[N]"}, or give each entry a line of its own'
    elif "escape" in problem or "hexdecimal" in problem:
        hint = "inside double quotes write `\\\\` for a backslash, or use single quotes"
    elif "flow" in context or "quoted" in context:
        hint = f"check the commas, and close the bracket or quote that opens on line {opened}"
    elif "mapping values" in problem:
        hint = "check the indentation, and quote a value that holds `: ` or put `|` before it"
    else:
        hint = "write `key: value`, and indent the entries of one mapping alike"
    return refusal("yaml-syntax", f"not valid YAML or JSON: {problem}", span, hint)


class _Value(NamedTuple):
    place: Place
    content: Any  # a scalar's text, a list of values, or a dict from key to (key's place, value)
    size: int = 1  # with aliases expanded
    depth: int = 0
    plain: bool = False


class _Composer:
    """Builds the data from the parser's events, since PyYAML's own scalars are YAML 1.1's."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.events: Iterator[Any] = yaml.parse(document.text, _LOADER)
        self.anchors: dict[str, _Value] = {}
        self.count = 0

    def compose(self) -> None:
        self.document.places[()] = Place(0, 0, 0, 0)
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.value(event, 0)
                if self.document.data is None:
                    self.document.data = self.plain_data(value, ())
                elif value.content != "":
                    hint = "put each op in a file of its own"
                    raise self.refuse("yaml-syntax", "a second YAML document", value.place, hint)

    def refuse(self, code: Code, message: str, place: Place, hint: str) -> SpecError:
        return refusal(code, message, self.document.span_of(place), hint)

    def value(self, event: Any, depth: int) -> _Value:
        start, end = event.start_mark, event.end_mark
        style = getattr(event, "style", "") or ""
        place = Place(start.line, start.column, end.line, end.column, style)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                message = f"no anchor `&{event.anchor}` is complete before this alias"
                raise self.refuse("yaml-syntax", message, place, "define it, or quote the text")
            value = self.anchors[event.anchor]
            self.account(value.size, depth + value.depth, place)
            return value
        self.account(1, depth, place)
        if event.tag and event.tag.rpartition(":")[2] not in ("!", "str", "seq", "map"):
            message = f"the tag `{event.tag}` means nothing in a spec"
            raise self.refuse("yaml-syntax", message, place, "remove it, or quote the text")
        if isinstance(event, yaml.ScalarEvent):
            value = _Value(place, event.value, plain=not style and not event.tag)
        else:
            value = self.collection(event, place, depth)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def account(self, size: int, depth: int, place: Place) -> None:
        self.count += size
        if self.count > limits.VALUES:
            message = f"more than {limits.VALUES:,} keys and values, with aliases expanded"
            raise self.refuse("over-limit", message, place, "use fewer aliases or entries")
        if depth > limits.NESTING:
            raise self.refuse("over-limit", _TOO_DEEP, place, "check the brackets")

    def collection(self, opening: Any, place: Place, depth: int) -> _Value:
        count_before, items = self.count, []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            items.append(self.value(event, depth + 1))
        end: Any = event.end_mark
        place = place._replace(end_line=end.line, end_column=end.column)
        content = self.entries(items) if isinstance(opening, yaml.MappingStartEvent) else items
        deepest = max((item.depth for item in items), default=0)
        return _Value(place, content, self.count - count_before + 1, deepest + 1)

    def entries(self, items: list[_Value]) -> dict[str, tuple[Place, _Value]]:
        """Keys are always text, so a dimension may be called NO and a tensor `null`."""
        entries: dict[str, tuple[Place, _Value]] = {}
        written: dict[str, Place] = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key.content, str):
                raise self.refuse("yaml-syntax", "a key must be text", key.place, "quote it")
            if key.content == "<<" and key.plain:
                for merged in value.content if isinstance(value.content, list) else [value]:
                    if not isinstance(merged.content, dict):
                        hint = "write `<<: *anchor`, where the anchor is on a mapping"
                        raise self.refuse("yaml-syntax", "`<<` merges mappings", key.place, hint)
                    for name, entry in merged.content.items():
                        entries.setdefault(name, entry)
            elif key.content in written:
                message = f"the key `{key.content}` is repeated"
                hint = f"it is first on line {written[key.content].line + 1}; keep one of them"
                span = self.document.span_of(key.place)
                self.document.faults.append(Diagnostic("repeated-key", message, span, hint))
            else:
                written[key.content] = key.place
                entries[key.content] = key.place, value
        return entries

    def plain_data(self, value: _Value, keys: Keys) -> Any:
        self.document.places[keys] = value.place
        if isinstance(value.content, list):
            return [self.plain_data(item, (*keys, n)) for n, item in enumerate(value.content)]
        if isinstance(value.content, dict):
            data = {}
            for name, (place, item) in value.content.items():
                self.document.key_places[(*keys, name)] = place
                data[name] = self.plain_data(item, (*keys, name))
            return data
        return scalar_value(value.content) if value.plain else value.content
