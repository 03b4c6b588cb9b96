"""Tuning all of an op's examples within a time limit, and keeping its tuning file up to date."""

import math
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from filelock import FileLock

from opspec.build.workers import Job, compile_all
from opspec.compiler import tuning_of
from opspec.diagnostics import counted
from opspec.ir.graph import Formula
from opspec.measure.subject import Subject, describe_example
from opspec.measure.tune import Finding, Search
from opspec.runtime import tuning_file
from opspec.runtime.cache import cache_folder, write_atomically
from opspec.runtime.op import Op
from opspec.runtime.source import digest_of
from opspec.runtime.store import Binary
from opspec.spec.records import OpInfo

# Of the time left. The rest is for jobs under way at the cut-off, and for the finalists.
COMPILING_SHARE, TIMING_SHARE = 0.5, 0.85


class Limits(NamedTuple):
    seconds: float = 30
    candidates: int = 40  # for each stage
    again: bool = False  # search stages that have a record too
    save: bool = True


class Outcome(NamedTuple):
    findings: list[tuple[str, Finding]]  # each with its example, in words
    summary: str


def tune_op(
    op: OpInfo, formulas: tuple[Formula, ...], runtime: Op, device: torch.device, limits: Limits
) -> Outcome:
    end = time.monotonic() + limits.seconds
    gpu, path = runtime.executor(device).device, op.path.with_suffix(tuning_file.SPEC_SUFFIX)
    key = tuning_file.gpu_key(gpu)
    known = {} if limits.again else tuning_of(op).get(key, {})

    def plan_searches() -> list[tuple[str, Search]]:
        tuning, taken, searches = tuning_file.tuning_for({key: known}, gpu), set(known), []
        for example in op.examples:
            subject = Subject(op, formulas, example)
            workload = replace(subject.workload(device), trained=subject.trainable)
            search = Search(runtime, workload, limits.candidates, taken, tuning)
            searches.append((describe_example(op, example), search))
            taken = taken | search.config_ids
        return searches

    findings: list[tuple[str, Finding]] = []
    # A schedule that wins may be made of stages of its own, which the next round searches.
    while True:
        searches, found_before = plan_searches(), len(findings)
        current = {config_id for _, search in searches for config_id in search.config_ids}
        if current <= set(known) or time.monotonic() > end:
            break
        binaries = compile_until(
            [job for _, s in searches for job in s.jobs()], _at(COMPILING_SHARE, end)
        )
        stop = _at(TIMING_SHARE, end)
        for number, (call, search) in enumerate(searches):
            for finding in search.findings(binaries, _at(1 / (len(searches) - number), stop)):
                findings.append((call, finding))
                known[finding.config_id] = _record(call, finding)
                if limits.save:
                    _save(path, key, {finding.config_id: known[finding.config_id]})
        if len(findings) == found_before:
            break
    if limits.save and known:
        _save(path, key, {}, only=current)
    return Outcome(findings, _summary(known, current, path if limits.save else None))


def _at(share: float, end: float) -> float:
    """The moment when that share of the time until `end` has passed."""
    now = time.monotonic()
    return now + share * (end - now)


def compile_until(jobs: Sequence[Job], deadline: float = math.inf) -> dict[Job, Binary | str]:
    binaries: dict[Job, Binary | str] = {}
    if jobs:
        with closing(compile_all(list(dict.fromkeys(jobs)), lenient=True)) as ended:  # type: ignore[type-var]
            for job, outcome in ended:
                binaries[job] = outcome
                if time.monotonic() > deadline:
                    break
    return binaries


def _record(call: str, finding: Finding) -> dict[str, Any]:
    settings = tuning_file.as_record(finding.winner) if finding.winner else {}
    times = {"default_us": round(finding.default_us, 1), "us": round(finding.best_us, 1)}
    return {"stage": finding.stage, "example": call, **settings, **times}


def _save(path: Path, gpu: str, new: dict[str, Any], only: set[str] | None = None) -> None:
    """Other GPUs' records stay, even those that another process has just written."""
    with FileLock(cache_folder("locks") / digest_of(bytes(path.resolve()))[:32]):
        records = tuning_file.read_records(path)
        merged = records.get(gpu, {}) | new
        records[gpu] = {key: merged[key] for key in merged if only is None or key in only}
        write_atomically(path.resolve(), tuning_file.render(records).encode())


def _summary(known: dict[str, Any], current: set[str], path: Path | None) -> str:
    better = sum("schedule" in known[key] for key in current if key in known)
    parts = [f"{better} of {counted(len(current), 'stage')} beat the default rules"]
    if left := len(current - set(known)):
        parts.append(f"{left} not searched yet: run it again, or raise --seconds")
    if path and known:
        parts.append(f"saved in {path}")
    return "; ".join(parts)
