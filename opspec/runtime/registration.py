"""A compiled package's module, and its ops in `torch.ops`.

Importing a package only declares its ops. An op's folder is imported when it is first used, by
name or through the dispatcher.

Each op is three torch ops. The public one is a composite, so that autocast, autograd and the
transforms are decided in Python; the other two launch the kernels, and are opaque to compilers.
An op that overwrites lists has a fourth, which takes them whole.
"""

import importlib
import re
import sys
import zlib
from collections.abc import Mapping
from functools import cache, cached_property
from types import ModuleType
from typing import Any, NamedTuple

import torch
import torch.compiler.config

FORMAT = 1  # of what a generated package hands to the runtime


class Entry(NamedTuple):
    """What a package knows of an op without importing it. The parts are in torch's syntax."""

    digest: str  # of the op's generated files
    inputs: str
    attrs: str
    returns: str


class Registration:
    """One op's place in the dispatcher, which it keeps for as long as the process lives."""

    def __init__(self, namespace: str, name: str, entry: Entry) -> None:
        self.namespace, self.name, self.digest = namespace, name, entry.digest
        self.module = ""  # the one imported last, if a package is imported from two places
        self._has_fakes = False
        self._library = _library(namespace)
        self._forward, self._backward = f"_{name}_forward", f"_{name}_backward"
        inputs, attrs = (re.sub("=[^,]+", "", part) for part in (entry.inputs, entry.attrs))
        self._lists = ""
        if "[]" in inputs and "!" in inputs and "[]" not in entry.returns:
            self._lists = f"_{name}_lists"
            self._define(self._lists, [inputs, attrs], entry.returns)
            self._library.impl(self._lists, lambda *args: self.kernels.lists(*args), _ANY_DEVICE)
        # The kernels get a list as one tensor. An op that writes to its inputs saves nothing, and
        # PyTorch cannot functionalise one that returns a list.
        inputs = inputs.replace("[]", "")
        results = entry.returns.replace("[]", "") if "!" in inputs else "Tensor[]"
        description = "Tensor?[] _tensors, SymInt[] _geometry, str _inputs"
        self._define(name, [entry.inputs, entry.attrs], entry.returns)
        self._define(self._forward, [inputs, attrs, "bool _statistics"], results)
        self._define(self._backward, [description, attrs], "Tensor[]")
        implement = self._library.impl
        implement(name, self._composite, "CompositeImplicitAutograd")
        # In front of torch.func's transforms, the composite is like any Python code they run.
        implement(name, self._composite, "FuncTorchDynamicLayerFrontMode")
        implement(self._forward, lambda *args: self.kernels.forward(args, True), "Autograd")
        implement(self._forward, lambda *args: self.kernels.forward(args, False), _ANY_DEVICE)
        implement(self._backward, lambda *args: self.kernels.backward(*args), _ANY_DEVICE)

    def _define(self, name: str, parameters: list[str], returns: str) -> None:
        schema = f"{name}({', '.join(filter(None, parameters))}) -> {returns}"
        self._library.define(schema, tags=_TAGS)

    def _composite(self, *args: Any) -> Any:
        return self.kernels.composite(*args)

    @cached_property
    def kernels(self) -> Any:
        """The `dispatch.Kernels` of the op."""
        return importlib.import_module(self.module)._op.kernels

    @cached_property
    def overloads(self) -> tuple[Any, ...]:
        """The public, forward, backward and lists ops."""
        ops = getattr(torch.ops, self.namespace)
        names = self.name, self._forward, self._backward, self._lists
        return tuple(getattr(ops, name).default if name else None for name in names)

    def register_fakes(self) -> None:
        """Only tracing needs them, and the first takes as long as the rest of an op's import."""
        if self._has_fakes:
            return
        self._has_fakes = True
        fakes = {
            self._forward: lambda *args: self.kernels.fake_forward(*args),
            self._backward: lambda *args: self.kernels.fake_backward(*args),
            self._lists: lambda *args: self.kernels.fake_lists(*args),
        }
        for name in filter(None, fakes):
            torch.library.register_fake(f"{self.namespace}::{name}", fakes[name], lib=self._library)


_ANY_DEVICE = "CompositeExplicitAutograd"
_TAGS = (torch.Tag.pt2_compliant_tag, torch.Tag.needs_exact_strides)
_registered: dict[tuple[str, str], Registration] = {}


@cache
def _library(namespace: str) -> torch.library.Library:
    """One for all of a package's ops, since making one reads the stack and its source files."""
    return torch.library.Library(namespace, "FRAGMENT")


class Package(ModuleType):
    """A module whose attributes are the ops' functions, not the folders of the same names."""

    _registrations: Mapping[str, Registration]

    def __getattr__(self, name: str) -> Any:
        if name not in self._registrations:
            raise AttributeError(f"module {self.__name__!r} has no op {name!r}")
        setattr(self, name, importlib.import_module(f"{self.__name__}.{name}"))
        return self.__dict__[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._registrations and isinstance(value, ModuleType):
            value = getattr(value, name)
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*self.__dict__, *self._registrations})


def register(module_name: str, version: int, namespace: str, entries: Mapping[str, Entry]) -> None:
    """Declare a package's ops. Its `__init__.py` calls this."""
    if version > FORMAT:
        raise ImportError(f"{module_name} was compiled by a newer opspec; upgrade opspec to use it")
    for name, entry in entries.items():
        known = _registered.get((namespace, name))
        if known and known.digest != entry.digest:
            raise _taken(module_name, namespace, name)
    module = sys.modules[module_name]
    module.__dict__["_registrations"] = registrations = {}
    for name, entry in entries.items():
        if (namespace, name) not in _registered:
            try:
                _registered[namespace, name] = Registration(namespace, name, entry)
            except RuntimeError as error:
                raise _taken(module_name, namespace, name) from error
        registration = registrations[name] = _registered[namespace, name]
        registration.module = f"{module_name}.{name}"
        vars(registration).pop("kernels", None)
    module.__class__ = Package
    # torch.compile's disk cache knows ops by name only, and would serve an older one's gradient.
    digests = "".join(entry.digest for entry in entries.values())
    tag = f"[opspec {namespace} {zlib.crc32(digests.encode()):08x}]"
    if tag not in torch.compiler.config.cache_key_tag:
        torch.compiler.config.cache_key_tag += tag


def _taken(module_name: str, namespace: str, name: str) -> ImportError:
    return ImportError(
        f"{module_name} cannot register torch.ops.{namespace}.{name}: a different op has that "
        "name. Compile one with another --namespace, or restart Python if the op was recompiled."
    )


def registration_of(module_name: str) -> Registration:
    """That of the op in this module."""
    package, _, name = module_name.rpartition(".")
    return sys.modules[package]._registrations[name]
