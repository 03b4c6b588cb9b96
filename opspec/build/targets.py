"""The GPUs that a store can be built for."""

from opspec.runtime import cuda_driver
from opspec.runtime.plan import Device

# Examples are planned for the commonest model of each.
TARGETS = {
    device.target: device
    for device in (
        Device("sm_80", multiprocessors=108, shared_memory=166912),  # A100
        Device("sm_86", multiprocessors=84, shared_memory=101376),  # A40
        Device("sm_89", multiprocessors=142, shared_memory=101376),  # L40S
        Device("sm_90", multiprocessors=132, shared_memory=232448),  # H100 SXM
        Device("sm_100", multiprocessors=148, shared_memory=232448),  # B200
        Device("sm_120", multiprocessors=170, shared_memory=101376),  # RTX 5090
        Device("gfx942", multiprocessors=304, shared_memory=65536),  # MI300X
    )
}


def default_targets() -> list[Device]:
    """Those of the visible GPUs, else sm_90."""
    visible = {device.target: device for device in cuda_driver.visible_devices()}
    return [TARGETS.get(*pair) for pair in visible.items()] or [TARGETS["sm_90"]]
