"""From an op's plans to functions that run them on one device."""

import logging
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

from opspec.runtime.binaries import Binaries, log
from opspec.runtime.plan import Device, Launch, Plan, Variants
from opspec.runtime.source import Source
from opspec.runtime.store import variant_name
from opspec.runtime.tuning_file import PACKAGE_FILE, read_records, tuning_for

Buffers = Sequence[torch.Tensor | None]
Runner = Callable[[Buffers, Mapping[str, Any]], Buffers]


class Executor:
    """One op on one device. `folder` is the op's own, in its package."""

    device: Device
    variants: Variants

    def __init__(self, op_module_name: str, folder: Path, device: torch.device) -> None:
        self._op = folder.name
        self._make_runner: Callable[[Plan], Runner]
        if device.type == "cuda" and torch.version.hip is None:
            from opspec.runtime.launch_cuda import CudaLauncher

            index = torch.cuda.current_device() if device.index is None else device.index
            cuda = CudaLauncher(_source(sys.modules.get(op_module_name), folder), folder, index)
            self.device, self.variants, self._make_runner = cuda.device, cuda.binaries, cuda.runner
        else:
            from opspec.runtime.launch_triton import Interpreter, OtherGpu

            launcher = (
                Interpreter(op_module_name, device)
                if device.type == "cpu"
                else OtherGpu(_source(sys.modules.get(op_module_name), folder), device)
            )
            self.device, self.variants = launcher.device, launcher
            self._make_runner = lambda plan: partial(launcher.run, plan)
        self.tuning = tuning_for(read_records(folder / PACKAGE_FILE), self.device)

    def runner(self, plan: Plan) -> Runner:
        """A function from the program's inputs and the call's attrs to the plan's results.

        Scalars are worked out again only when the attrs are another mapping than last time, so a
        mapping must not change once it has been passed.
        """
        run = self._make_runner(plan)
        if log.isEnabledFor(logging.INFO):
            for step in plan.steps:
                if isinstance(step, Launch) and step.programs:
                    self._log(step)
        return run

    def _log(self, launch: Launch) -> None:
        variant, variants = launch.variant, self.variants
        log.info(
            "%s: a new plan runs the %s variant %s on %s (%d programs, %s)",
            self._op,
            "general" if variant.general else "fast",
            variant_name(variant),
            self.device.target,
            launch.programs * launch.rows,
            variants.origin(variant) if isinstance(variants, Binaries) else "launched by Triton",
        )


@cache
def _source(module: ModuleType | None, folder: Path) -> Source:
    """Read once for each import: a package rebuilt since then has kernels for other programs."""
    return Source.read(folder)
