"""What must survive a kill, a full disk, a memory cap, a long run and autocast."""

import errno
import gc
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import opspec
from opspec.cli import bench, main
from opspec.measure import timing
from opspec.runtime import site, tuning_file
from opspec.runtime.cache import cache_folder
from tests.spec.test_files import OVER_LIMIT

ROOT = Path(__file__).parents[1]
CENTRE = """
op: centre
inputs: {x: "float32[M, N]"}
outputs: {y: "float32[M, N]"}
compute: y = x - mean(x, N)
examples: [{M: 2, N: 64}]
"""

UNDER_A_CAP = """
import resource, sys
from opspec.cli import main
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
sys.exit(main(["validate", *sys.argv[1:]]))
"""

KILLED_HALF_WAY = """
import os, signal, sys
from pathlib import Path
from opspec.runtime.cache import write_atomically

def half(path, data, write=Path.write_bytes):
    write(path, data[: len(data) // 2])
    os.kill(os.getpid(), signal.SIGKILL)

Path.write_bytes = half
write_atomically(Path(sys.argv[1]), b"another binary")
"""


def python(script, *paths):
    command = [sys.executable, "-c", script, *map(str, paths)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_every_limit_refuses_within_a_gibibyte(tmp_path):
    for number, text in enumerate(OVER_LIMIT.values()):
        (tmp_path / f"{number}.yaml").write_text(text.replace("op: shift", f"op: op{number}"))
    run = python(UNDER_A_CAP, *tmp_path.iterdir())
    assert run.returncode == 1 and "Traceback" not in run.stderr
    assert (run.stdout + run.stderr).count("error[over-limit]") == len(OVER_LIMIT)


def test_memory_stays_flat_while_shapes_change(load_spec, device, monkeypatch):
    monkeypatch.setattr(site, "MOST_REMEMBERED", 4)
    op = load_spec(CENTRE).centre

    def blocks_after(row_counts):
        for rows in row_counts:
            x = torch.ones(rows, 2, device=device, requires_grad=True)
            op(x).backward(x.detach())
        gc.collect()
        return sys.getallocatedblocks()

    settled = blocks_after(range(257, 321))
    assert blocks_after(range(321, 385)) - settled < 3 * 64  # one plan holds hundreds


@pytest.mark.parametrize("earlier", [b"a binary", None])
def test_a_writer_killed_half_way_leaves_nothing_to_read(tmp_path, earlier):
    path = tmp_path / "kernel.store"
    if earlier:
        path.write_bytes(earlier)
    assert python(KILLED_HALF_WAY, path).returncode == -signal.SIGKILL
    assert [each.read_bytes() for each in tmp_path.glob("*.store")] == [earlier] * bool(earlier)


def test_a_new_cache_is_closed_to_other_users(tmp_path, monkeypatch):
    monkeypatch.setenv("OPSPEC_CACHE", str(tmp_path))
    assert cache_folder("kernels").parent.stat().st_mode & 0o077 == 0


def test_a_full_disk_leaves_the_tuning_file_whole(tmp_path, device, monkeypatch, capsys):
    spec, tuning = tmp_path / "centre.yaml", tmp_path / "centre.tuning"
    spec.write_text(CENTRE)
    tuning.write_text(earlier := tuning_file.render({"sm_80/1": {"0123": {"schedule": "looped"}}}))

    def write_bytes(path, data, write=Path.write_bytes):
        if path.name != tuning.name:
            return write(path, data)
        write(path, data[:10])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(bench, "gpu", lambda command: (device, "a device"))
    monkeypatch.setattr(timing, "MOST_CALLS", 2)
    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    assert main(["tune", str(spec), "--candidates", "2"]) == 1
    assert os.strerror(errno.ENOSPC) in capsys.readouterr().err
    assert tuning.read_text() == earlier and set(tmp_path.iterdir()) == {spec, tuning}


def test_a_float32_loss_on_a_product_under_autocast(device):
    specs = [ROOT / "specs" / f"{name}.yaml" for name in ("linear_cross_entropy", "cross_entropy")]
    torch.manual_seed(0)
    x, weight = (torch.randn(rows, 16, device=device, requires_grad=True) for rows in (5, 9))
    target = torch.arange(5, device=device)
    with torch.autocast(device.type, torch.bfloat16):
        found = opspec.load(specs).linear_cross_entropy(x, weight, target)
    expected = torch.nn.functional.cross_entropy(x @ weight.T, target)
    results = ((loss, *torch.autograd.grad(loss, (x, weight))) for loss in (found, expected))
    torch.testing.assert_close(*results, rtol=0.02, atol=0.02)  # dtypes too
