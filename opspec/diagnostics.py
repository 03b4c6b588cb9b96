"""Faults in a user's input, and how they are shown."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Code = Literal[
    "unreadable-file",
    "bad-encoding",
    "yaml-syntax",
    "repeated-key",
    "over-limit",
    "unknown-key",
    "missing-key",
    "bad-value",
    "bad-name",
    "name-clash",
    "unknown-dtype",
    "bad-shape",
    "unbound",
    "bad-example",
    "formula-syntax",
    "unknown-name",
    "unknown-word",
    "bad-arguments",
    "wrong-type",
    "wrong-dimensions",
    "maybe-none",
    "never-assigned",
    "unknown-op",
    "cycle",
    "no-formula",
]
_EXCERPT_WIDTH = 100


class OpspecError(Exception):
    """The user's input is at fault. Commands print the message alone and exit with status 1."""


@dataclass(frozen=True)
class Span:
    """Some characters of one line of a file. Lines and columns count from 1."""

    path: Path
    line: int = 1
    column: int = 1
    length: int = 1
    line_text: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"

    def excerpt(self) -> tuple[str, str]:
        """The line, or the part of a long line that matters, and the carets to go under it."""
        start = self.column - 1
        skipped = max(0, start - _EXCERPT_WIDTH // 2) if start >= _EXCERPT_WIDTH else 0
        text = self.line_text[skipped : skipped + _EXCERPT_WIDTH]
        start -= skipped
        return text.rstrip(), " " * start + "^" * max(1, min(self.length, len(text) - start))


@dataclass(frozen=True)
class Diagnostic:
    code: Code
    message: str
    span: Span
    hint: str

    def render(self) -> str:
        lines = [f"{self.span}: error[{self.code}]: {self.message}"]
        gutter = " " * len(str(self.span.line))
        if self.span.line_text.strip():
            text, carets = self.span.excerpt()
            lines += [f" {self.span.line} | {text}", f" {gutter} | {carets}"]
        lines.append(f" {gutter} = hint: {self.hint}")
        return "\n".join(map(printable, lines))

    def as_json(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "message": self.message,
            "file": str(self.span.path),
            "line": self.span.line,
            "column": self.span.column,
            "length": self.span.length,
            "hint": self.hint,
        }


class SpecError(OpspecError):
    """Every fault found in some specs, in the order of their files and lines."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(
            sorted(
                dict.fromkeys(diagnostics),
                key=lambda found: (found.span.path, found.span.line, found.span.column),
            )
        )
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(found.render() for found in self.diagnostics)


def printable(text: str) -> str:
    """Control characters as spaces, so that a file cannot drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def listed(names: Iterable[object], most: int = 16) -> str:
    texts = [str(name) for name in names]
    return ", ".join([*texts[:most], "and more"] if len(texts) > most else texts) or "none"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def nearest(name: str, known: Iterable[str]) -> str | None:
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.lower()[:100], by_lower_case, n=1, cutoff=0.65)
    return by_lower_case[matches[0]] if matches else None


def suggest(name: str, known: Iterable[str], what: str) -> str:
    """A hint for an unknown name: the nearest known one, or else all of them."""
    known = list(known)
    match = nearest(name, known)
    return f"did you mean `{match}`?" if match else f"{what}: {listed(known)}"
