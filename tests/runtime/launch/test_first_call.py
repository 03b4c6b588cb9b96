"""What the first call of a stored op imports, which is most of what it costs."""

import opspec
from opspec.build.package import Settings, build_package
from tests.planning import H100, spec_text

SCRIPT = """
import collections, os, pathlib, sys, torch
from tests.runtime.launch.driver import Driver

sys.path.insert(0, sys.argv[1])
os.environ["TRITON_INTERPRET"] = "1"  # so that CPU tensors go to the executor
x, before = torch.ones(8, 512), set(sys.modules)

from first_call import norm
from opspec.runtime import cuda_driver, store, torch_private

binaries = store.KernelStore.open(norm.op.folder / "sm_90.store")
driver = Driver(binaries, collections.defaultdict(list))
cuda_driver._driver = lambda: driver
torch.cuda.device_count = lambda: 1
torch_private.cuda_allocator = lambda: lambda *layout: torch.empty_strided(*layout[:2])
torch_private.cuda_stream_getter = lambda: lambda index: 0
executor = norm.op.executor(torch.device("cuda", 0))
norm.op.executor = lambda device: executor
norm(x)
assert len(driver.launches) == 1
print(*set(sys.modules) - before)
"""

# Nothing of products, pairs, windows, stand-ins, autograd or the dispatcher.
RUNTIME = """
arguments autocast binaries binding blocks cache call cuda_driver draft dtypes estimates execute
host host_values launch_cuda layouts offers op philox plan planner program registration schedules
signature site slices source store tiling torch_private tuning tuning_file variants views workspace
"""


def test_a_row_op_loads_only_what_plans_and_launches_rows(tmp_path, start_python):
    signature, more = "x: T[..., N] -> y: T[..., N]", "examples: [{'...': [64], N: 512}]"
    text = spec_text("norm", signature, "y = x / mean(x, N)", more, types="float32")
    (tmp_path / "norm.yaml").write_text(text)
    registry = opspec.read(tmp_path / "norm.yaml")
    build_package(registry, tmp_path / "first_call", Settings("first_call", [H100]), force=False)
    process = start_python(SCRIPT, tmp_path)
    output, _ = process.communicate()
    assert process.returncode == 0, output
    names = output.splitlines()[-1].split()
    loaded = {name for name in names if not name.startswith(("first_call", "ctypes."))}
    assert loaded == {"opspec", "opspec.runtime", *(f"opspec.runtime.{x}" for x in RUNTIME.split())}
