"""The host's time for one launch with three arrays, from Python: kjit beside CuPy's RawKernel and Triton."""

import statistics
import time
from collections.abc import Callable

import cupy
import torch
import triton
import triton.language as tl

import kjit

SOURCE = """extern "C" __global__ void add(const float *x, const float *y, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = x[i] + y[i];
}"""
N, BLOCK = 4096, 256
GRID = (N // BLOCK,)
# A batch is too short to fill the queue, so the GPU's time is not counted.
BATCH, ROUNDS = 200, 101


@triton.jit
def triton_add(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.load(x + i, mask=i < n) + tl.load(y + i, mask=i < n), mask=i < n)


def microseconds(launch: Callable[[], object]) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(BATCH):
        launch()
    return (time.perf_counter() - start) / BATCH * 1e6


def compare(title: str) -> None:
    ours, raw = kjit.Module(SOURCE)["add"], cupy.RawKernel(SOURCE, "add")
    x, y, out = (torch.rand(N, device="cuda") for _ in range(3))
    cx, cy, cout = map(cupy.from_dlpack, (x, y, out))
    n32 = cupy.int32(N)
    rivals: dict[str, Callable[[], object]] = {
        "CuPy's RawKernel": lambda: raw(GRID, (BLOCK,), (cx, cy, cout, n32)),
        "kjit, PyTorch's tensors": lambda: ours(GRID, (BLOCK,), (x, y, out, N)),
        "kjit, CuPy's arrays": lambda: ours(GRID, (BLOCK,), (cx, cy, cout, n32)),
        "Triton": lambda: triton_add[GRID](x, y, out, N, BLOCK=BLOCK),
    }
    for name, launch in rivals.items():
        out.zero_()
        microseconds(launch)
        if not torch.equal(out, x + y):
            raise SystemExit(f"{name} gave a wrong result")
    kjit.context().wait_for_variants()
    rounds = [[microseconds(launch) for launch in rivals.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"\nOne launch from Python on {title}, in microseconds")
    for name, median in zip(rivals, medians, strict=True):
        print(f"{name:24} {median:6.2f} {median / medians[0]:6.2f}x")


def main() -> None:
    compare("the default stream")
    stream = cupy.cuda.Stream(non_blocking=True)
    with stream, torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
        compare("another stream")


if __name__ == "__main__":
    main()
