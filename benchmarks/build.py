"""Time `opspec compile specs/` from nothing, on two cores. It needs no GPU.

python -m benchmarks.build build.json
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.cases import HERE, LIBRARY
from benchmarks.record import Run


def build_seconds(specs: Path) -> float:
    cores = sorted(os.sched_getaffinity(0))[:2]
    with tempfile.TemporaryDirectory() as scratch:
        command = ["opspec", "compile", str(specs), "--target", "sm_90", "-o", f"{scratch}/built"]
        began = time.monotonic()
        subprocess.run(
            [sys.executable, "-m", *command],
            check=True,
            cwd=HERE.parent,
            env={**os.environ, "OPSPEC_CACHE": f"{scratch}/cache"},
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        return time.monotonic() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="a result file, for benchmarks.publish")
    output = parser.parse_args().output
    run = Run({}, build_s=build_seconds(LIBRARY))
    run.write(output)
    print(f"{run.build_s:.0f} s")
