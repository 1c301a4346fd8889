"""Numbers and structs as arguments, and the sizes of a launch."""

import ctypes
import dataclasses
from typing import NamedTuple

import numpy as np
import pytest

import kjit

ECHO = """#include <cuda_fp16.h>
template <typename T> __global__ void echo(T value, double *out) { *out = (double)value; }
__global__ void sizes(unsigned *out) {
    out[0] = gridDim.x, out[1] = gridDim.y, out[2] = gridDim.z, out[3] = blockDim.x, out[4] = blockDim.y;
}
__global__ void vectors(float2 z, int3 v, double *out) { *out = z.x + 10 * z.y + 100 * v.x + 1000 * v.z; }
__global__ void is_null(const float *x, double *out) { *out = x == nullptr; }"""

JOB = """struct Row { short count; double weight; };
struct Job { const float *x; float *y; int n; Row rows[2]; float taps[2]; };
__global__ void run(char before, Job job) {
    int i = threadIdx.x;
    if (i < job.n) job.y[i] = job.x[i] * job.rows[1].weight + job.rows[0].count + job.taps[i] + before;
}"""


@pytest.fixture(scope="module")
def module():
    return kjit.Module(ECHO, device="cpu")


def result_of(kernel, *values):
    out = np.zeros(1)
    kernel(1, 1, (*values, out))
    return out[0]


@pytest.mark.parametrize(
    ("spelling", "value"),
    [
        ("int", -7),
        ("int", np.int64(9)),
        ("int", True),
        ("bool", np.True_),
        ("unsigned long long", 2**63),
        ("unsigned long long", np.uint64(2**63)),
        ("long long", -(2**63)),
        ("float", 3),
        ("float", -1.0),
        ("float", np.float32(0.25)),
        ("double", np.float64(0.1)),
        ("half", np.float16(1.5)),
    ],
)
def test_a_number_takes_the_type_of_its_parameter(module, spelling, value):
    assert result_of(module[f"echo<{spelling}>"], value) == value


@pytest.mark.parametrize(
    ("spelling", "value", "cause"),
    [
        ("int", 2**31, "does not fit"),
        ("unsigned", -1, "does not fit"),
        ("unsigned long long", 2**64, "does not fit in 64 bits"),
        ("long long", -(2**63) - 1, "does not fit in 64 bits"),
        ("int", 1.0, "floating-point"),
        ("float", 1e300, "does not fit"),
        ("float", 1j, "complex"),
        ("int", "1", "a str"),
        ("int", None, "a pointer"),
        ("int", [1], "a list"),
    ],
)
def test_a_number_that_does_not_fit_is_refused(module, spelling, value, cause):
    with pytest.raises(kjit.ArgumentError, match=f"parameter 1, 'value'.*{cause}"):
        result_of(module[f"echo<{spelling}>"], value)


def test_pointers_that_are_not_arrays(module):
    assert result_of(module["echo<int>"], ctypes.c_int(4)) == 4
    assert result_of(module["is_null"], None) == 1
    assert result_of(module["is_null"], ctypes.c_void_p(4096)) == 0
    assert result_of(module["is_null"], 1 << 40) == 0
    with pytest.raises(kjit.ArgumentError, match="the integer 1000"):
        result_of(module["is_null"], 1000)
    with pytest.raises(kjit.ArgumentError, match="make an array of it"):
        result_of(module["is_null"], [1.0])


def test_the_count_of_arguments_is_checked(module):
    with pytest.raises(kjit.ArgumentError, match="takes 1 argument, but got 0"):
        module["sizes"](1, 1, ())
    with pytest.raises(kjit.ArgumentError, match="takes 1 argument, but got 100"):
        module["sizes"](1, 1, (np.zeros(5, "u4"),) * 100)
    with pytest.raises(kjit.ArgumentError, match="must be a tuple"):
        module["sizes"](1, 1, np.zeros(5, "u4"))


def test_many_arguments():
    names = [f"a{i}" for i in range(40)]
    source = f"__global__ void k({', '.join('int ' + name for name in names)}, double *out) {{ *out = a0 + a39; }}"
    assert result_of(kjit.Module(source, device="cpu")["k"], *range(1, 41)) == 41


def test_the_forms_of_a_size(module):
    out = np.zeros(5, "u4")
    module["sizes"](grid=[2, np.int32(3), 4], block=(5, 6), args=(out,))
    assert out.tolist() == [2, 3, 4, 5, 6]
    module["sizes"]((100, 7), (32, 2), (out,), cover=True)
    assert out.tolist() == [4, 4, 1, 32, 2]
    module["sizes"](1000, None, (out,), cover=True)
    assert 1000 <= out[0] * out[3] < 1000 + out[3]
    out[:] = 0
    module["sizes"]((5, 0), 1, (out,))
    assert not out.any()


@pytest.mark.parametrize(
    ("grid", "block", "error", "cause"),
    [
        (1.5, 1, kjit.ArgumentError, "the grid must be made of integers"),
        (None, 1, kjit.ArgumentError, "the grid must be made of integers"),
        ((), 1, kjit.ArgumentError, "1 to 3 sizes"),
        (1, (1, 1, 1, 1), kjit.ArgumentError, "1 to 3 sizes"),
        (-1, 1, kjit.ArgumentError, "cannot have the size -1"),
        (2**70, 1, kjit.ArgumentError, "cannot have the size"),
        (1, 2048, kjit.LaunchError, "at most 1024"),
        (1, None, kjit.LaunchError, "at least one thread"),
    ],
)
def test_a_wrong_size(module, grid, block, error, cause):
    with pytest.raises(error, match=cause):
        module["sizes"](grid, block, (np.zeros(5, "u4"),))


def test_dynamic_shared_memory(library):
    source = (
        "__global__ void k(int *out) { extern __shared__ int s[]; s[20000] = 7; __syncthreads(); *out = s[20000]; }"
    )
    out = library.array([0], "i4")
    library.kernel(source)(1, 1, (out,), shared_mem=80004)
    assert library.host(out)[0] == 7


def test_vectors_and_complex_numbers(module):
    vectors = module["vectors"]
    assert result_of(vectors, 1 + 2j, (3, 0, 4)) == 4321
    assert result_of(vectors, np.complex64(1 + 2j), np.array([3, 0, 4], "i4")) == 4321
    assert result_of(vectors, {"x": 1, "y": 2}, [3, 0, 4]) == 4321
    with pytest.raises(kjit.ArgumentError, match="'v.x' is made of int32, but the argument has float32"):
        result_of(vectors, 1j, np.zeros(3, "f4"))
    with pytest.raises(kjit.ArgumentError, match="3 values"):
        result_of(vectors, 1j, (1, 2))


class Row(NamedTuple):
    weight: float
    count: int


@dataclasses.dataclass
class Job:
    x: object
    y: object
    n: int = 2
    rows: object = (Row(0, 3), Row(10, 0))
    taps: object = (0.5, 0.25)


@pytest.mark.parametrize("form", [lambda job: job, vars, lambda job: list(vars(job).values())])
def test_a_struct_with_arrays_in_it(library, form):
    x, y = library.array([1, 2], "f4"), library.array([0, 0], "f4")
    library.kernel(JOB)(1, 4, (100, form(Job(x, y))))
    assert library.host(y).tolist() == [113.5, 123.25]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"x": np.zeros(2)}, "the member 'job.x' is const float \\*, but the value is an array of double"),
        ({"n": 2.5}, "the member 'job.n' is int"),
        ({"rows": [Row(0, 70000), Row(0, 0)]}, "job.rows\\[0\\].count.*does not fit"),
        ({"rows": [{"count": 1}, Row(0, 0)]}, "'job.rows\\[0\\].weight' is missing"),
        ({"taps": [1]}, "'job.taps' is made of float32"),
        ({"m": 1}, "no member 'job.m'"),
    ],
)
def test_a_wrong_member(change, cause):
    x = np.zeros(2, "f4")
    with pytest.raises(kjit.ArgumentError, match=cause):
        kjit.Module(JOB, device="cpu")["run"](1, 1, (0, vars(Job(x, x)) | change))


def test_a_struct_as_bytes():
    source = "struct S { char c; double d; };\n__global__ void k(S s, double *out) { *out = s.c + s.d; }"
    kernel = kjit.Module(source, device="cpu")["k"]
    fields = [("c", "i1"), ("d", "f8")]
    record = np.array([(1, 0.5)], np.dtype(fields, align=True))

    class S(ctypes.Structure):
        _fields_ = [("c", ctypes.c_byte), ("d", ctypes.c_double)]

    for value in (record, record[0], record.tobytes(), S(1, 0.5)):
        assert result_of(kernel, value) == 1.5
    with pytest.raises(kjit.ArgumentError, match="a struct of 9 bytes, not 16"):
        result_of(kernel, np.zeros(1, fields))
    for wrong in (np.ones(4, "f4"), np.zeros(1, np.dtype(fields[::-1], align=True))):
        with pytest.raises(kjit.ArgumentError, match="'s.c' is made of .*but the argument has float"):
            result_of(kernel, wrong)
    with pytest.raises(kjit.ArgumentError, match="big-endian"):
        result_of(kernel, record.view(record.dtype.newbyteorder()))


def test_the_structs_of_a_pack_keep_their_own_layouts():
    source = """template <class T> struct P { T x, y; };
        template <class... T> __global__ void k(double *out, T... v) { ((*out++ = v.y), ...); }"""
    out = np.zeros(3)
    kjit.Module(source, device="cpu")["k<P<double>, P<char>, float2>"](1, 1, (out, (1, 2.5), (3, 4), (5, 6.5)))
    assert out.tolist() == [2.5, 4, 6.5]


def test_classes_of_the_standard_library_and_empty_ones():
    source = """#include <array>
        #include <tuple>
        struct Empty {};
        struct Base { int n; };
        struct Derived : Base { int n; };
        __global__ void array(std::array<int, 3> a, Empty, double *out) { *out = a[2]; }
        __global__ void tuple(std::tuple<int, int> t, double *out) {}
        __global__ void derived(Derived d, double *out) {}"""
    module = kjit.Module(source, device="cpu")
    assert result_of(module["array"], (5, 6, 7), {}) == 7
    for name in ("tuple", "derived"):
        with pytest.raises(kjit.ArgumentError, match="cannot tell which member"):
            result_of(module[name], (1, 2))
