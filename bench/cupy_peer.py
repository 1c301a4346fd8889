"""Times cupyx.jit on twins of smallest_copy.cu and smallest_sync.cu. Prints one figure a line."""

import importlib.util
import os
import statistics
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import cupy

BODIES = {
    "smallest_copy": """
    stage = jit.shared_memory(cupy.int32, 32)
    block = jit.cg.this_thread_block()
    jit.cg.memcpy_async(block, stage, 0, source, 0, 128)
    jit.cg.wait(block)
    out[jit.threadIdx.x] = stage[jit.threadIdx.x]
""",
    "smallest_sync": """
    grid = jit.cg.this_grid()
    grid.sync()
    out[jit.threadIdx.x] = source[jit.threadIdx.x]
""",
}
MISSES = 3
LAUNCHES = 2000


def define(folder: Path, name: str, body: str) -> Any:
    """The JIT reads a function's source, so each lives in a file. Every call gives a fresh, uncached kernel."""
    path = folder / f"{name}.py"
    path.write_text(f"import cupy\nfrom cupyx import jit\n@jit.rawkernel()\ndef {name}(source, out):{body}")
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return getattr(module, name)


def milliseconds(kernel: Any, launches: int = 1) -> float:
    source, out = cupy.arange(32, dtype=cupy.int32), cupy.zeros(32, dtype=cupy.int32)
    start = time.perf_counter()
    for _ in range(launches):
        kernel((1,), (32,), (source, out))
    elapsed = time.perf_counter() - start
    assert (out == source).all()
    return 1000 * elapsed / launches


def main() -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for subject, body in BODIES.items():
            names = [f"{subject}_{os.getpid()}_{serial}" for serial in range(MISSES + 1)]
            misses = [milliseconds(define(folder, name, body)) for name in names]
            hits = [milliseconds(define(folder, name, body)) for name in names]
            print(subject, "miss", statistics.median(misses[1:]))
            print(subject, "hit", statistics.median(hits))
        kernel = define(folder, "plain", "\n    out[jit.threadIdx.x] = source[jit.threadIdx.x]\n")
        milliseconds(kernel)
        print("launch", 1000 * milliseconds(kernel, LAUNCHES))


if __name__ == "__main__":
    main()
