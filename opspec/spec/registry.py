"""The ops that were read together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from opspec.diagnostics import OpspecError, listed, suggest
from opspec.spec.records import OpInfo


class UnknownOp(OpspecError, LookupError):
    """No op, or more than one, fits what was asked for."""


class Registry:
    """OpInfo records, by name. Only imported signatures may share a name with another op."""

    def __init__(self, ops: Iterable[OpInfo]) -> None:
        self._ops = tuple(ops)
        self._by_name: dict[str, list[OpInfo]] = {}
        for op in self._ops:
            self._by_name.setdefault(op.name, []).append(op)

    def __iter__(self) -> Iterator[OpInfo]:
        return iter(self._ops)

    def __len__(self) -> int:
        return len(self._ops)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> OpInfo:
        return self.find(name)

    def __repr__(self) -> str:
        return f"<Registry of {listed(self.names)}>"

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def find_all(self, name: str, kind: str | None = None, **fields: Any) -> list[OpInfo]:
        """The ops of this name and kind whose imported record has these `fields`."""
        return [
            op
            for op in self._by_name.get(name, ())
            if (kind is None or op.kind.lower() == kind.lower())
            and all((op.mindspore or {}).get(key) == value for key, value in fields.items())
        ]

    def find(self, name: str, kind: str | None = None, **fields: Any) -> OpInfo:
        """The one op that fits. One that can be compiled goes before imported signatures."""
        if name not in self:
            raise UnknownOp(f"no op `{name}`; {suggest(name, self.names, 'the ops are')}")
        found = self.find_all(name, kind, **fields)
        found = [op for op in found if not op.is_signature] or found
        if len(found) == 1:
            return found[0]
        table = "".join(f"\n  {op.kind}: {op.path}" for op in found or self._by_name[name])
        raise UnknownOp(f"{len(found)} records of `{name}` fit; choose among:{table}")
