"""Times Numba's CUDA simulator on twins of three kernels of plain.cu. Prints one name and its milliseconds a line."""

import os
import time
from typing import Any

import numpy

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
# Numba's CUDA support still uses a name that NumPy has dropped.
vars(numpy).setdefault("row_stack", numpy.vstack)
from numba import cuda, float32  # noqa: E402

SMALL = 8192
SIDE = 64


@cuda.jit
def saxpy(a: float, x: Any, y: Any, n: int) -> None:
    i = cuda.grid(1)
    if i < n:
        y[i] = a * x[i] + y[i]


@cuda.jit
def matmul(a: Any, b: Any, c: Any, n: int) -> None:
    j, i = cuda.grid(2)
    if i < n and j < n:
        c[i * n + j] = 0
        for k in range(n):
            c[i * n + j] += a[i * n + k] * b[k * n + j]


@cuda.jit
def transpose(source: Any, out: Any, n: int) -> None:
    tile = cuda.shared.array((32, 33), float32)
    x, y = cuda.blockIdx.x * 32, cuda.blockIdx.y * 32
    for j in range(cuda.threadIdx.y, 32, 8):
        tile[j, cuda.threadIdx.x] = source[(y + j) * n + x + cuda.threadIdx.x]
    cuda.syncthreads()
    for j in range(cuda.threadIdx.y, 32, 8):
        out[(x + j) * n + y + cuda.threadIdx.x] = tile[cuda.threadIdx.x, j]


def report(name: str, launch: Any, *arguments: Any) -> None:
    start = time.perf_counter()
    launch(*arguments)
    print(name, 1000 * (time.perf_counter() - start))


def main() -> None:
    x, y, a, b, c = (numpy.random.rand(n).astype("float32") for n in [SMALL] * 2 + [SIDE * SIDE] * 3)
    report("saxpy", saxpy[SMALL // 256, 256], 0.5, x, y, SMALL)
    report("matmul", matmul[(SIDE // 32, SIDE // 8), (32, 8)], a, b, c, SIDE)
    report("transpose", transpose[(SIDE // 32, SIDE // 32), (32, 8)], a, c, SIDE)
    assert (c.reshape(SIDE, SIDE) == a.reshape(SIDE, SIDE).T).all()


if __name__ == "__main__":
    main()
