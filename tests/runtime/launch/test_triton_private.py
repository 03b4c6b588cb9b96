"""What a variant asks of Triton reaches its binary."""

import pytest

from opspec.build.targets import TARGETS
from opspec.build.workers import Job, compile_all
from opspec.runtime.triton_private import inspect_cubin


def test_only_a_variant_that_assumes_alignment_loads_wide(sm_90_store, by_hand):
    def machine_code(variant):
        return inspect_cubin(sm_90_store.find(variant).code, "-sass")

    assert "LDG.E.128" in machine_code(by_hand.square)
    assert "LDG.E.128" not in machine_code(by_hand.affine_variant())


def test_assertions_are_kept_and_hold_no_path(sm_90_store, by_hand):
    code = sm_90_store.find(by_hand.positive).code
    assert b"x must be positive" in code
    assert b"site-packages" not in code and b"/tmp" not in code


@pytest.fixture(scope="module")
def outcomes(by_hand):
    jobs = {target: Job(by_hand.source, by_hand.affine_variant(), target) for target in TARGETS}
    jobs["few registers"] = Job(
        by_hand.source, by_hand.square._replace(max_registers=96, num_warps=4), "sm_80"
    )
    done = dict(compile_all(list(jobs.values())))
    return {name: done[job] for name, job in jobs.items()}


@pytest.mark.parametrize("target", TARGETS)
def test_every_target_compiles(outcomes, target):
    binary = outcomes[target]
    assert binary.code.startswith(b"\x7fELF")
    assert binary.threads == (128 if target == "gfx942" else 64)
    assert binary.registers > 0 and binary.spills == 0


def test_registers_are_capped_and_spills_recorded(outcomes):
    binary = outcomes["few registers"]
    assert binary.registers <= 96 and binary.spills > 0


def test_another_process_compiles_the_same_bytes(outcomes, sm_90_store, by_hand):
    assert outcomes["sm_90"] == sm_90_store.find(by_hand.affine_variant())
