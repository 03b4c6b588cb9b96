"""`opspec compile` and `opspec store`, as users run them."""

import json
import shutil
from pathlib import Path

import pytest

from opspec import compiler
from opspec.build import spares, stores, variants
from opspec.build.workers import compile_all
from opspec.cli import main
from opspec.runtime.source import Source

ROOT = Path(__file__).parents[2]
SM_90 = ("--target", "sm_90")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def first_build(tmp_path_factory, write_specs):
    folder = tmp_path_factory.mktemp("first")
    arguments = [write_specs(folder / "specs"), "-o", folder / "generated", *SM_90]
    assert main(["compile", *map(str, arguments)]) == 0
    return folder / "generated"


@pytest.fixture
def built(specs, first_build):
    return Path(shutil.copytree(first_build, "generated"))


@pytest.fixture
def jobs(monkeypatch):
    """All that goes to Triton."""
    sent = []

    def recorded(jobs, **options):
        return compile_all((sent.append(job) or job for job in jobs), **options)

    monkeypatch.setattr(stores, "compile_all", recorded)
    return sent


def test_the_committed_library_matches_its_specs(command):
    command("compile", ROOT / "specs", "-o", ROOT / "generated", "--check", "--no-store")


def test_a_store_has_general_variants_and_those_of_the_examples(built, command):
    listing = json.loads(command("store", "list", built, "--format", "json"))
    kinds = {x["path"]: {each["kind"] for each in x["variants"]} for x in listing["stores"]}
    assert kinds == {
        "generated/scale/sm_90.store": {"general", "fast"},
        "generated/total/sm_90.store": {"general"},
    }
    assert "registers" in command("store", "list", built / "scale/sm_90.store")


def test_a_build_elsewhere_gives_the_same_bytes(specs, first_build, command, snapshot):
    command("compile", specs, *SM_90)
    assert snapshot("generated") == snapshot(first_build)


def test_with_nothing_changed_nothing_is_generated(built, specs, command, monkeypatch):
    monkeypatch.setattr(compiler, "generate_op", None)
    before = built.stat().st_ino
    assert "up to date" in command("compile", specs, *SM_90)
    assert built.stat().st_ino == before


def test_an_op_is_planned_again_only_after_it_has_gained_binaries(
    built, specs, command, monkeypatch
):
    planned, missing = [], stores.StoreBuild.missing
    monkeypatch.setattr(
        stores.StoreBuild, "missing", lambda x: planned.append(x.source.op) or missing(x)
    )
    edit(specs / "scale.yaml", "x * factor", "x / factor")
    edit(specs / "total.yaml", "op: total", "op: total  # which changes no kernel")
    command("compile", specs, *SM_90)
    assert planned == ["scale", "total", "scale"]


def test_no_call_is_planned_twice_for_spares(specs, command, monkeypatch):
    covered = []
    monkeypatch.setattr(
        spares._Spares, "cover", lambda _, x, stored: covered.append((repr(x), id(stored)))
    )
    edit(specs / "scale.yaml", "N: 1024", "N: 128")  # twice as long is also the longest
    command("compile", specs, "--check", *SM_90, status=1)
    assert len(covered) == len(set(covered)) > 4


def test_ops_import_the_same_device_functions_once():
    def words(op, text):
        source = Source(op, f"from .. import _words  # {op}", (("_words.py", text),))
        return source.import_kernels()._words

    assert words("one", "A = 1") is words("two", "A = 1")
    assert words("one", "A = 2").A == 2


def test_only_what_changed_is_compiled(built, specs, command, jobs):
    edit(specs / "total.yaml", "sum(x, N)", "sum(x * x, N)")
    edit(specs / "scale.yaml", "default: 2.0", "default: 3.0")
    command("compile", specs, *SM_90)
    assert {job.source.op for job in jobs} == {"total"}
    command("store", "check", built)


def test_an_op_is_rebuilt_when_one_that_it_inlines_changes(specs, command):
    text = (specs / "scale.yaml").read_text().replace("op: scale", "op: outer")
    (specs / "outer.yaml").write_text(text.replace("x * factor", "ops.scale(x, factor) + 1"))
    command("compile", specs, "--no-store")
    before = Path("generated/outer/kernels.py").read_text()
    edit(specs / "scale.yaml", "x * factor", "x * x * factor")
    command("compile", specs, "--no-store")
    assert Path("generated/outer/kernels.py").read_text() != before


def test_a_damaged_store_is_reported_and_rebuilt(built, specs, first_build, command, snapshot):
    store = built / "total/sm_90.store"
    store.write_bytes(store.read_bytes()[:-9])
    assert "total/sm_90.store cannot be used" in command("store", "check", built, status=1)
    assert "total/sm_90.store" in command("compile", specs, "--check", status=1)
    store.unlink()
    assert "total/sm_90.store cannot be read" in command("store", "check", built, status=1)
    command("compile", specs, *SM_90)
    assert snapshot(built) == snapshot(first_build)


def test_check_sees_each_kind_of_change_and_writes_nothing(built, specs, command, snapshot, jobs):
    before = snapshot(built)
    command("compile", specs, "--check")
    assert "sm_80.store" in command("compile", specs, "--check", "--target", "sm_80", status=1)
    assert "__init__.py" in command("compile", specs, "--check", "--namespace", "x", status=1)
    edit(specs / "scale.yaml", "x * factor", "x + factor")
    assert "scale/kernels.py" in command("compile", specs, "--check", status=1)
    assert snapshot(built) == before and not jobs


def test_no_store_keeps_the_stores_that_still_match(built, specs, command):
    edit(specs / "scale.yaml", "x * factor", "x + factor")
    assert "removed scale/sm_90.store" in command("compile", specs, "--no-store")
    assert list(built.glob("*/*.store")) == [built / "total/sm_90.store"]


def test_a_removed_op_is_named(built, specs, command):
    assert "removed 1 op: total" in command("compile", specs / "scale.yaml", *SM_90)
    assert not (built / "total").exists()


def test_a_bad_spec_leaves_the_package_as_it_was(built, specs, command, snapshot):
    before = snapshot(built)
    edit(specs / "scale.yaml", "x * factor", "x + factor")
    edit(specs / "total.yaml", "sum(x, N)", "sum(z, N)")
    assert "total.yaml:7" in command("compile", specs, *SM_90, status=1)
    assert snapshot(built) == before


def test_an_edit_is_refused_before_anything_is_compiled(built, specs, command, jobs):
    edit(built / "scale/kernels.py", "import triton\n", "import triton  # mine\n")
    assert "--force" in command("compile", specs, "--target", "sm_80", status=1)
    command("compile", specs, *SM_90, "--force")
    assert "# mine" not in (built / "scale/kernels.py").read_text()
    assert not jobs


@pytest.mark.parametrize("name", ["my-ops", "aten", "class"])
def test_a_name_that_torch_cannot_use_is_refused(specs, command, name):
    assert "--namespace" in command("compile", specs, "-o", name, "--no-store", status=1)
    assert not Path(name).exists()


def test_too_many_variants_are_refused(specs, command, monkeypatch, jobs):
    monkeypatch.setattr(variants, "MOST_VARIANTS", 2)
    assert "scale needs more than 2 variants" in command("compile", specs, *SM_90, status=1)
    assert not jobs


def test_float8_builds_for_a_gpu_without_it(specs, command):
    edit(specs / "total.yaml", "int64[...]", "float8_e4m3fn[...]")
    arguments = ("compile", specs / "total.yaml", "--target", "sm_80")
    assert "warning" not in command(*arguments)
    shutil.rmtree("generated/__pycache__")
    command(*arguments, "--check")


def test_a_tuning_file_goes_into_the_package(built, specs, command):
    tuning = specs / "scale.tuning"
    tuning.write_text('{"format": 1, "gpus": {"sm_90/132": {"0123": {"schedule": null}}}}')
    assert "scale/tuning.json" in command("compile", specs, "--check", status=1)
    command("compile", specs, *SM_90)
    assert json.loads((built / "scale/tuning.json").read_text()) == json.loads(tuning.read_text())
    tuning.write_text("<<<<<<< HEAD")
    assert "scale.tuning: it is not JSON" in command("compile", specs, *SM_90, status=1)


def test_all_sizes_adds_fast_variants(specs, command, monkeypatch):
    def planned(*options):
        jobs = []
        monkeypatch.setattr(stores, "complete", lambda x: jobs.extend(x[0].missing()) or 0)
        command("compile", specs / "scale.yaml", "-o", f"o{len(options)}", *SM_90, *options)
        return {job.variant for job in jobs}

    edit(specs / "scale.yaml", "x * factor", "x * sum(x, N)")
    usual, every = planned(), planned("--all-sizes")
    assert usual < every and not any(variant.general for variant in every - usual)


@pytest.mark.parametrize("general", [False, True])
def test_a_failure_of_triton_stops_the_build_only_for_a_general_variant(
    specs, command, monkeypatch, general
):
    def sabotaged(jobs, **options):
        jobs = list(jobs)
        bad = {
            job._replace(variant=job.variant._replace(num_warps=3)): job
            for job in jobs
            if job.variant.general == general
        }
        for job, outcome in compile_all([*bad, *set(jobs) - set(bad.values())], **options):
            yield bad.get(job, job), outcome

    monkeypatch.setattr(stores, "compile_all", sabotaged)
    printed = command("compile", specs / "scale.yaml", *SM_90, status=int(general))
    assert "Triton failed on scale_" in printed and "power of 2" in printed
    assert Path("generated").exists() != general
    if not general:
        shutil.rmtree("generated/__pycache__")
        command("compile", specs / "scale.yaml", "--check")
