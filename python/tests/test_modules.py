"""Compiling, errors, variables, variants and the profile."""

import pickle
import re
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import numpy as np
import pytest

import kjit

STORE = "__global__ void k(int *out) { *out = VALUE; }"


def stored_by(kernel):
    out = np.zeros(1, "i4")
    kernel(1, 1, (out,))
    return out[0]


def command(*words):
    return subprocess.run([sys.executable, "-m", "kjit", *map(str, words)], check=True, capture_output=True).stdout


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ({"defines": {"VALUE": 5}}, 5),
        ({"defines": {"VALUE": True}}, 1),
        ({"defines": {"VALUE": None}}, 1),
        ({"defines": ["VALUE=6"], "lowering": "cg", "check": None}, 6),
        ({"defines": "VALUE=7"}, 7),
        ({"defines": "VALUE=__cplusplus", "standard": "c++20"}, 202002),
        ({"headers": {"v.h": "#define VALUE 8"}, "pre_includes": ["v.h"]}, 8),
    ],
)
def test_options(options, value):
    assert stored_by(kjit.Module(STORE, device="cpu", **options)["k"]) == value


def test_every_option_of_the_library_is_there():
    root = Path(__file__).parents[2]
    struct = (root / "include/kjit.h").read_text().split("} kjit_compile_options;")[0].rsplit("typedef struct {")[-1]
    plain = re.sub(r"/\*.*?\*/| __attribute__\(\(aligned\(8\)\)\)", "", struct, flags=re.DOTALL)
    fields = {name for name in re.findall(r"(\w+)[,;]", plain) if not name.endswith("_count")} - {"size", "prefix"}
    in_extension = re.findall(r"^    (?:ONE|MANY)\((\w+)", (root / "python/extension/options.c").read_text(), re.M)
    assert fields == set(in_extension) == set(kjit.CompileOptions.__annotations__)


def test_files_includes_and_linking(tmp_path):
    folder = tmp_path / "my héaders"
    folder.mkdir()
    (folder / "v.h").write_text("__device__ int value();\n#define VALUE value()\n")
    (folder / "lib.cu").write_text("__device__ int value() { return 9; }")
    (tmp_path / "k.cu").write_text(f'#include "v.h"\n{STORE}')
    for sources, value in (([folder / "lib.cu"], 9), ({"other.cu": "__device__ int value() { return 4; }"}, 4)):
        module = kjit.Module(path=tmp_path / "k.cu", include_dirs=[folder], sources=sources, device="cpu")
        assert stored_by(module["k"]) == value


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({}, kjit.ArgumentError, "either the source"),
        ({"source": "", "path": "k.cu"}, kjit.ArgumentError, "either the source"),
        ({"source": "\0"}, kjit.ArgumentError, "NUL"),
        ({"path": "no/such.cu"}, kjit.NotFoundError, "no/such.cu"),
        ({"source": "", "fastmath": True}, kjit.ArgumentError, "did you mean 'fast_math'"),
        ({"source": "", "fmad": "on"}, kjit.ArgumentError, "'fmad' is wrong.*'nvrtc'"),
        ({"source": "", "max_registers": -1}, kjit.ArgumentError, "negative"),
        ({"source": "", "include_dirs": [3]}, kjit.ArgumentError, "'include_dirs' is wrong"),
        ({"source": "", "device": "tpu"}, kjit.ArgumentError, "unknown device 'tpu'"),
        ({"source": "", "native": True}, kjit.Error, "native"),
    ],
)
def test_a_wrong_call(options, error, cause):
    with pytest.raises(error, match=cause):
        kjit.Module(**{"device": "cpu", **options})


def test_an_error_carries_its_diagnostics():
    with pytest.raises(kjit.CompileError) as raised:
        kjit.Module("\n" + STORE, name="store.cu", device="cpu")
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        first = error.diagnostics[0]
        assert (first.severity, first.file, first.line, first.column) == ("error", "store.cu", 2, 38)
        assert "VALUE" in first.message and STORE in first.excerpt
        assert str(error).startswith("store.cu:2:38: error: ")


def test_a_warning_is_pythons():
    with pytest.warns(kjit.CompileWarning, match="unknown.h") as caught:
        module = kjit.Module('#include "unknown.h"\n__global__ void k() {}', device="cpu")
    assert caught[0].filename == __file__
    assert module.diagnostics[0].severity == "warning"


def test_kernels_by_name(saxpy_source):
    source = saxpy_source + "template <typename T, int N> __global__ void fill(T *out) { *out = N; }"
    module = kjit.Module(source, device="cpu")
    assert list(module) == ["saxpy"]
    assert module["saxpy"] is module.get_function("saxpy")
    assert module["saxpy"].parameters[1] == kjit.Parameter("x", "const float *", "pointer", "float32", 8, 8, 4)
    assert stored_by(module["fill<int, 128>"]) == 128
    with pytest.raises(KeyError, match="^[^'].*saxpy"):
        module["saxpi"]


def test_a_kernel_outlives_its_module_and_context():
    assert stored_by(kjit.Module(STORE, defines="VALUE=3", device=kjit.Context("cpu"))["k"]) == 3


def test_variables(library):
    source = """__constant__ float taps[2];
        __device__ int count = 5;
        __global__ void k(float *out) { *out = taps[0] - taps[1], count++; }"""
    module, out = kjit.Module(source, device=library.device), library.array([0], "f4")
    module.write("taps", np.array([7, 0], "f4"))
    module.write("taps", np.float32(2), offset=4)
    module["k"](1, 1, (out,))
    assert module.read("count", "i4").tolist() == [6]
    assert module.read("taps") == np.array([7, 2], "f4").tobytes()
    assert library.host(out)[0] == 5
    for data, cause in ((np.int16(1), "has 4 bytes, but the data has 2"), (1, "not int")):
        with pytest.raises(kjit.ArgumentError, match=cause):
            module.write("count", data)
    with pytest.raises(kjit.NotFoundError, match="total"):
        module.read("total")


def test_check_finds_a_race_and_passes_on_warnings():
    source = """__global__ void racy(int *x) { *x = threadIdx.x; }
        __global__ void unsure(volatile int *x) { if (threadIdx.x) x[0] = 1; else x[1] = x[0]; }"""
    module, x = kjit.Module(source, device="cpu", check=True), np.zeros(2, "i4")
    with pytest.raises(kjit.CheckError, match="race") as raised:
        module["racy"](1, 64, (x,))
    assert raised.value.diagnostics[0].line == 1
    with pytest.warns(kjit.CheckWarning, match="race") as caught:
        module["unsure"](1, 2, (x,))
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        kjit.Module(source, device="cpu")["unsure"](1, 2, (x,))


def test_variants_and_explain(viewing, saxpy_source):
    saxpy = viewing.kernel(saxpy_source)
    x, y = viewing.array([1] * 64, "f4"), viewing.array([1] * 64, "f4")
    saxpy.specialize("off")
    assert "specialising is off" in saxpy.explain()
    saxpy.specialize("verify")
    saxpy.bind("n", "always")
    saxpy.prepare(1, 64, (2.0, x, y, 64))
    assert saxpy.variants().compiled > 0 and viewing.host(y)[0] == 1
    saxpy(1, 64, (2.0, x, y, 64))
    assert saxpy.variants().specialized_launches == 1 and viewing.host(y)[0] == 3
    assert "`n`" in saxpy.explain() and "verified" in saxpy.explain()
    assert saxpy.resident_blocks(256) > 0
    for wrong in (lambda: saxpy.bind("a", "always"), lambda: saxpy.schedule("x"), lambda: saxpy.specialize("on")):
        with pytest.raises(kjit.ArgumentError):
            wrong()


def test_the_profile(viewing, saxpy_source):
    context = kjit.Context(viewing.device, profile=True)
    saxpy, x = kjit.Module(saxpy_source, device=context)["saxpy"], viewing.array([1], "f4")
    for _ in range(2):
        saxpy(1, 1, (2.0, x, x, 1))
    context.synchronize()
    (row,) = context.profile().rows
    assert (row.name, row.launches, row.timed_launches) == ("saxpy", 2, 2)
    assert row.gpu_ms > 0 and row.compile_ms > 0 and row.reasons in str(context.profile()) + "\n"


def test_other_threads_run_during_a_compile(tmp_path):
    """The compile cannot end before this thread has written the source into a pipe."""
    path = tmp_path / "k.cu"
    script = f"""
import os, threading, kjit
os.mkfifo({str(path)!r})
thread = threading.Thread(target=lambda: print(list(kjit.Module(path={str(path)!r}, device="cpu"))))
thread.start()
with open({str(path)!r}, "w") as pipe:
    pipe.write("__global__ void k() {{}}")
thread.join()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert done.stdout == "['k']\n", done.stderr


def test_launches_from_many_threads(viewing, saxpy_source):
    saxpy = viewing.kernel(saxpy_source)
    x, results = viewing.array([1] * 32, "f4"), [viewing.array([0] * 32, "f4") for _ in range(4)]
    threads = [
        threading.Thread(target=lambda y=y: [saxpy(1, 32, (1.0, x, y, 32)) for _ in range(200)]) for y in results
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [viewing.host(y).tolist() for y in results] == [[200] * 32] * 4


def test_the_command_and_a_bundle(tmp_path):
    (tmp_path / "k.cu").write_text(STORE)
    assert kjit.__version__.encode() in command("--version")
    command("bundle", tmp_path / "k.cu", "-DVALUE=4", "--arch", "sm_90", "-o", tmp_path / "k.kjb")
    assert stored_by(kjit.Module.from_bundle((tmp_path / "k.kjb").read_bytes(), device="cpu")["k"]) == 4


@pytest.mark.gpu
def test_native_and_foreign_code(tmp_path):
    cupy = pytest.importorskip("cupy")
    source = 'extern "C" __global__ void k(int *out, float x) { int *p = new int(x); *out += *p; delete p; }'
    (tmp_path / "k.cu").write_text(source)
    out = cupy.zeros(1, "i4")
    kjit.Module(source, native=True)["k"](1, 1, (out, 2))
    kjit.Module.from_code(command(tmp_path / "k.cu", "--native").decode())["k"](1, 1, (out, cupy.float32(3)))
    assert out.item() == 5
