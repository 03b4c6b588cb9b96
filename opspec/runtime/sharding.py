"""Runs an op on DTensors, by calling it on each rank's part.

A dimension that the formula treats one position at a time stays sharded. One that it only sums over
gives a partial result. Any other is gathered first.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.distributed.tensor import DTensor, Partial, Placement, Replicate, Shard

from opspec.runtime.arguments import Tensors, packed, unpacked
from opspec.runtime.call import BATCH, Call, Declared
from opspec.runtime.layouts import Dim, dense, dims_of, memory_order
from opspec.runtime.signature import Signature


def call_sharded(
    signature: Signature, call: Call, tensors: Tensors, run: Callable[[Tensors], Any]
) -> Any:
    given = [(d, t) for d, t in zip(signature.inputs, tensors, strict=True) if t is not None]
    first, mesh = next((d.name, t.device_mesh) for d, t in given if isinstance(t, DTensor))
    for declared, tensor in given:
        if not isinstance(tensor, DTensor) and tensor.numel() == 1:
            continue  # as in PyTorch, a plain scalar is the same on every rank
        if not isinstance(tensor, DTensor) or tensor.device_mesh != mesh:
            found = tensor.device_mesh if isinstance(tensor, DTensor) else "a plain tensor"
            raise TypeError(
                f"{signature.name}: {declared.name} must be a DTensor on {mesh}, as {first} is, "
                f"but got {found}"
            )
    cuts = [_cut(signature, call, given, mesh_dim) for mesh_dim in range(mesh.ndim)]

    def to_local(declared: Declared, tensor: Tensor) -> Tensor:
        if not isinstance(tensor, DTensor):
            tensor = DTensor.from_local(tensor, mesh, run_check=False)
        placements = [_placement(declared, tensor.shape, call, cut) for cut in cuts]
        if declared.inplace and tuple(placements) != tensor.placements:
            raise ValueError(
                f"{signature.name}: {declared.name} is overwritten, so it must be placed as "
                f"{tuple(placements)}, but is placed as {tensor.placements}"
            )
        # Each rank has a share of the gradient of what all ranks read.
        gradient = [
            Partial() if cut is not None and placement.is_replicate() else placement
            for cut, placement in zip(cuts, placements, strict=True)
        ]
        return tensor.redistribute(mesh, placements).to_local(grad_placements=gradient)

    def from_local(declared: Declared, local: Tensor) -> Tensor:
        shape, placements = call.shape_of(declared), []
        for mesh_dim, cut in enumerate(cuts):
            placement = _placement(declared, shape, call, cut)
            if cut is not None and declared.name in signature.separable[_axis(cut)]:
                placement = Partial()
            elif cut is not None and placement.is_replicate() and local.requires_grad:
                # Every rank computed all of this output, and its gradient must count once.
                leads = torch.tensor(mesh.get_local_rank(mesh_dim) == 0, device=local.device)
                local = torch.where(leads, local, local.detach())
            placements.append(placement)
        strides = dense(shape, "", memory_order(declared, call, signature.inputs)).strides
        return DTensor.from_local(local, mesh, placements, shape=torch.Size(shape), stride=strides)

    pairs = zip(signature.inputs, tensors, strict=True)
    outputs = unpacked(run(tuple(t if t is None else to_local(d, t) for d, t in pairs)))
    return packed([from_local(*pair) for pair in zip(signature.outputs, outputs, strict=True)])


def _axis(dim: Dim) -> str:
    return BATCH if isinstance(dim, int) else dim


def _cut(
    signature: Signature, call: Call, given: list[tuple[Declared, Tensor]], mesh_dim: int
) -> Dim | None:
    """The dimension to keep sharded over one of the mesh's. The largest tensor decides."""
    for declared, tensor in sorted(given, key=lambda pair: (not pair[0].inplace, -pair[1].numel())):
        placement = tensor.placements[mesh_dim] if isinstance(tensor, DTensor) else None
        if type(placement) is Shard:  # a strided shard, its subclass, is laid out otherwise
            dim = dims_of(declared, tensor.dim())[placement.dim]
            stays = _placement(declared, tensor.shape, call, dim) == placement
            if stays and _axis(dim) in signature.separable:
                return dim
        if declared.inplace:
            break
    return None


def _placement(
    declared: Declared, shape: tuple[int, ...], call: Call, cut: Dim | None
) -> Placement:
    dims = dims_of(declared, len(shape))
    if cut is None or cut not in dims:
        return Replicate()
    broadcasts = isinstance(cut, int) and shape[dims.index(cut)] != call.batch[cut]
    return Replicate() if broadcasts else Shard(dims.index(cut))
