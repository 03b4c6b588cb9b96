"""The default launch settings beside the quickest others: the evidence for the default rules."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from benchmarks import trial
from benchmarks.cases import Case
from benchmarks.record import Swept
from opspec.build.workers import Job
from opspec.measure.bench import Workload
from opspec.measure.tune import Finding, Search, describe_settings
from opspec.runtime.store import Binary


def jobs(case: Case, options: trial.Options, breadth: int) -> list[Job]:
    return [job for search, _ in _searches(case, options, breadth) for job in search.jobs()]


def sweep(
    case: Case, options: trial.Options, breadth: int, binaries: Mapping[Job, Binary | str]
) -> list[Swept]:
    swept = []
    for search, workload in _searches(case, options, breadth):
        forward = trial.floor_us(case, replace(workload, trained=()))
        floor_us = trial.floor_us(case, workload) - forward if workload.trained else forward
        swept += [_swept(case, floor_us, finding) for finding in search.findings(binaries)]
    return swept


def _searches(
    case: Case, options: trial.Options, breadth: int
) -> Iterator[tuple[Search, Workload]]:
    """Forward alone, and the backward pass alone."""
    op, attrs = trial.our_op(case, options).op, trial.subject_of(case).completed.attrs
    for workload in trial.workloads(case, options):
        passes = [bool(workload.trained)]
        yield Search(op, replace(workload, attrs=attrs), breadth, passes=passes), workload


def _swept(case: Case, floor_us: float, finding: Finding) -> Swept:
    return Swept(
        case.title,
        finding.stage,
        floor_us,
        describe_settings(finding.default),
        finding.default_us,
        {describe_settings(settings): us for settings, us in finding.times.items()},
        {describe_settings(settings): reason for settings, reason in finding.rejected.items()},
    )
