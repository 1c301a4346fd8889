"""Two kernels as a PyTorch operator with a gradient. Tensors on the host run on the CPU device, under `check`."""

import functools
from pathlib import Path
from typing import Any

import torch

import kjit

C_TYPES = {torch.float32: "float", torch.float64: "double"}


@functools.cache
def module_on(device: torch.device) -> kjit.Module:
    return kjit.Module(path=Path(__file__).with_name("swiglu.kj"), device=device, check=device.type == "cpu")


def launch(name: str, *tensors: torch.Tensor) -> None:
    """One thread for each element. The outputs must be contiguous already, so that this does not copy them."""
    first = tensors[0]
    if first.dtype not in C_TYPES or any(tensor.shape != first.shape for tensor in tensors):
        raise ValueError("swiglu takes floats or doubles of one shape")
    kernel = module_on(first.device)[f"{name}<{C_TYPES[first.dtype]}>"]
    kernel(first.numel(), 256, (*(tensor.contiguous() for tensor in tensors), first.numel()), cover=True)


@torch.library.custom_op("kjit_samples::swiglu", mutates_args=())
def swiglu(gate: torch.Tensor, up: torch.Tensor) -> torch.Tensor:
    out = gate.new_empty(gate.shape)
    launch("forward", gate, up, out)
    return out


@torch.library.custom_op("kjit_samples::swiglu_backward", mutates_args=())
def swiglu_backward(grad: torch.Tensor, gate: torch.Tensor, up: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    grads = gate.new_empty(gate.shape), up.new_empty(up.shape)
    launch("backward", grad, gate, up, *grads)
    return grads


def keep_inputs(ctx: Any, inputs: tuple[torch.Tensor, ...], output: torch.Tensor) -> None:
    ctx.save_for_backward(*inputs)


# torch.compile learns the shapes of the results from these, without running the kernels.
swiglu.register_fake(lambda gate, up: gate.new_empty(gate.shape))
swiglu_backward.register_fake(lambda grad, gate, up: (gate.new_empty(gate.shape), up.new_empty(up.shape)))
swiglu.register_autograd(lambda ctx, grad: swiglu_backward(grad, *ctx.saved_tensors), setup_context=keep_inputs)
