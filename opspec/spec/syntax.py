"""Formula text as Python syntax trees, whose nodes can be traced back to the file."""

from __future__ import annotations

import ast
import re
import textwrap
import warnings
from dataclasses import dataclass
from functools import cached_property

from opspec.diagnostics import Code, Diagnostic, Span, SpecError
from opspec.spec import limits
from opspec.spec.document import Document, Keys

_LOOKALIKES = "\u2212\u2013\u2014\u00d7\u00b7\u2018\u2019\u201c\u201d\u2026\u00b2\xa0"


@dataclass
class Source:
    """The formula, computed size or condition at `keys`."""

    document: Document
    keys: Keys
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self._code.split("\n")

    @cached_property
    def _code(self) -> str:
        """Differs from `text` only in blanks."""
        return textwrap.dedent(re.sub(r"\r\n?|\f", "\n", self.text))

    def statements(self) -> tuple[list[ast.stmt], list[Diagnostic]]:
        """The statements, or every syntax error that can be told apart."""
        style = self.document.places[self.keys].style
        if style == ">" and re.search(r"#.*=", self.text):  # a comment would swallow statements
            return [], [self._folding_fault()]
        lines = list(self.lines)
        faults: list[Diagnostic] = []
        while len(faults) < limits.ERRORS_IN_A_FILE // 10:
            try:
                module = self._parse("\n".join(lines))
            except SyntaxError as error:
                faults.append(self._syntax_fault(error))
                number = (error.lineno or 1) - 1
                if not self._is_whole_statement(lines, number):
                    break
                lines[number] = ""
            except SpecError as error:
                return [], list(error.diagnostics)
            else:
                return [] if faults else module.body, faults
        return [], faults

    def expression(self) -> ast.expr:
        try:
            body = self._parse(self._code).body
        except SyntaxError as error:
            raise SpecError([self._syntax_fault(error)]) from None
        if len(body) != 1 or not isinstance(body[0], ast.Expr):
            hint = "write one expression, such as `D // 2` or `D % 2 == 0`; `==` compares"
            raise SpecError([self._fault("formula-syntax", "this is not an expression", hint)])
        return body[0].value

    def span(self, node: ast.expr | ast.stmt | ast.keyword) -> Span:
        start = self._offset(node.lineno, self._column(node.lineno, node.col_offset))
        end_line = node.end_lineno or node.lineno
        end = self._offset(end_line, self._column(end_line, node.end_col_offset or 0))
        return self.document.span_within(self.keys, self._code, start, end)

    def quote(self, node: ast.expr | ast.stmt) -> str:
        """The node's text on one line, without comments."""
        lines = [line.encode() for line in self.lines[node.lineno - 1 : node.end_lineno]]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        bare = [line.partition(b"#")[0].rstrip(b"\\") for line in lines[:-1]] + lines[-1:]
        return " ".join(b" ".join(bare).decode().split())

    def _column(self, line: int, byte: int) -> int:
        return len(self.lines[line - 1].encode()[:byte].decode(errors="ignore"))

    def _offset(self, line: int, column: int) -> int:
        return sum(len(earlier) + 1 for earlier in self.lines[: line - 1]) + column

    def _parse(self, code: str) -> ast.Module:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(code)
        except (RecursionError, MemoryError):
            hint = "split it into several statements"
            fault = self._fault("over-limit", "an expression is too long or too deep", hint)
        except ValueError:
            fault = self._fault("formula-syntax", "the text holds a null character", "remove it")
        raise SpecError([fault])

    @staticmethod
    def _is_whole_statement(lines: list[str], number: int) -> bool:
        """Whether the lines after it can be judged without it."""
        starts = [bool(re.match(r"\w[\w, ]*=[^=]", line)) for line in lines[number : number + 2]]
        return len(starts) == 2 and all(starts)

    def _fault(self, code: Code, message: str, hint: str) -> Diagnostic:
        return Diagnostic(code, message, self.document.span(self.keys), hint)

    def _folding_fault(self) -> Diagnostic:
        hint = f"write `{self.keys[0]}: |` to keep the line breaks"
        return self._fault("formula-syntax", "YAML joined the formula's lines into one", hint)

    def _syntax_fault(self, error: SyntaxError) -> Diagnostic:
        place = self.document.places[self.keys]
        joined = "\n" not in self.text.strip() or place.style in ("", ">")
        is_long = place.end_line - place.line > (2 if place.style == ">" else 0)
        if len(self.keys) == 1 and place.style != "|" and joined and is_long:
            return self._folding_fault()
        line = min(max(error.lineno or 1, 1), len(self.lines))
        text = self.lines[line - 1]
        start = self._offset(line, min(max((error.offset or 1) - 1, 0), len(text.rstrip()) - 1))
        span = self.document.span_within(self.keys, self._code, max(start, 0), start + 1)
        hint = "a formula is `name = expression`, one a line, in Python's syntax"
        if len(self.keys) > 1:
            hint = "write one expression in Python's syntax, such as `D // 2` or `D % 2 == 0`"
        if len(self.keys) > 1 and text.count("(") != text.count(")"):
            hint = (
                'inside `[...]` or `{...}` YAML splits at commas: quote it, as in "min(A, B) > 0"'
            )
        elif isinstance(error, IndentationError):
            hint = "start every statement in the same column"
        elif any(character in text for character in _LOOKALIKES):
            hint = "retype the operators, quotes and spaces in plain ASCII"
        elif fixed := re.search(r"\b(at|put|scatter_add)\(.*, *([0-9]+) *=[^=]", text):
            hint = (
                f"`{fixed[1]}` takes a dimension by its name: declare it as `K`, "
                f"add `dims: {{K: {fixed[2]}}}`, and write `K=`"
            )
        elif re.search(r"&&|\|\||!(?!=)|\?", text):
            hint = "write `&`, `|`, `~` and `where(condition, a, b)`"
        message = re.sub(r" \((detected at|on) line \d+\)| on line \d+", "", error.msg)
        return Diagnostic("formula-syntax", message, span, hint)
