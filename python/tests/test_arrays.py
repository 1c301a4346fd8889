"""Each library's arrays reach a kernel with no copy, and with the same checks."""

import gc
import re
import sys

import numpy as np
import pytest

import kjit

ADD_PLACE = """__global__ void add_place(kjit::array<float, 2> a) {
    a(blockIdx.x, threadIdx.x) += 100 * blockIdx.x + threadIdx.x;
}"""


def test_a_kernel_writes_in_place(library, saxpy_source):
    x, y = library.array(range(1000), "f4"), library.array([1] * 1000, "f4")
    library.kernel(saxpy_source)((4,), (256,), (2.0, x, y, 1000))
    assert library.host(y).tolist() == [2 * i + 1 for i in range(1000)]


@pytest.mark.parametrize(
    ("dtype", "spelling"),
    [("?", "bool"), ("i1", "signed char"), ("u1", "unsigned char"), ("i2", "short"), ("i4", "int"), ("f2", "half")],
)
def test_each_type_of_element(library, dtype, spelling):
    copy = library.kernel(f"#include <cuda_fp16.h>\n__global__ void k({spelling} *x) {{ x[0] = x[1]; }}")
    x = library.array([0, 1], dtype)
    copy(1, 1, (x,))
    assert library.host(x).tolist() == [1, 1]


def test_complex_elements(library):
    x = library.array([1 + 2j], "c8")
    library.kernel("__global__ void k(float2 *x) { *x = make_float2(x->y, x->x); }")(1, 1, (x,))
    assert library.host(x).tolist() == [2 + 1j]


def test_the_wrong_type_is_refused(library, saxpy_source):
    x, y = library.array([1], "i4"), library.array([1], "f4")
    with pytest.raises(
        kjit.ArgumentError, match=re.escape("'x', is const float *, but the argument is an array of int")
    ):
        library.kernel(saxpy_source)(1, 1, (2.0, x, y, 1))
    with pytest.raises(kjit.ArgumentError, match="'a', is float, but the argument is an array"):
        library.kernel(saxpy_source)(1, 1, (y, y, y, 1))


def test_an_empty_array(library, saxpy_source):
    x, y = library.array([], "f4"), library.array([5], "f4")
    library.kernel(saxpy_source)(1, 1, (2.0, x, y, 0))
    assert library.host(y).tolist() == [5]


def test_a_view_with_gaps_needs_a_kjit_array(viewing, saxpy_source):
    whole = viewing.array(np.zeros((3, 8)), "f4")
    with pytest.raises(kjit.ArgumentError, match="'y'.*not contiguous"):
        viewing.kernel(saxpy_source)(1, 1, (2.0, whole, whole[:, ::2], 1))
    viewing.kernel(ADD_PLACE)(2, 3, (whole[:, 1::4].T,))
    expected = np.zeros((3, 8))
    expected[:, 1::4] = [[0, 100], [1, 101], [2, 102]]
    assert viewing.host(whole).tolist() == expected.tolist()


def test_negative_strides(like_numpy):
    whole = like_numpy.array(np.zeros((2, 2)), "f4")
    like_numpy.kernel(ADD_PLACE)(2, 2, (whole[::-1, ::-1],))
    assert like_numpy.host(whole).tolist() == [[101, 100], [1, 0]]


@pytest.mark.parametrize("check", [False, True])
def test_views_that_overlap_in_part(viewing, check):
    source = "__global__ void k(const int *from, int *to) { for (int i = 0; i < 7; i++) to[i] = from[i] + 1; }"
    x = viewing.array([0] * 8, "i4")
    kernel = viewing.kernel(source, check=check)
    kernel.specialize("eager")
    kernel(1, 1, (x[:-1], x[1:]))
    assert viewing.host(x).tolist() == list(range(8))


def test_a_race_between_overlapping_views_is_found():
    source = "__global__ void k(const int *from, int *to) { to[threadIdx.x] = from[threadIdx.x] + 1; }"
    x = np.zeros(65, "i4")
    with pytest.raises(kjit.CheckError, match="race"):
        kjit.Module(source, device="cpu", check=True)["k"](1, 64, (x[:-1], x[1:]))


def test_check_holds_a_kernel_to_its_view(viewing, saxpy_source):
    x, y = viewing.array([1] * 8, "f4"), viewing.array([1] * 8, "f4")
    with pytest.raises((kjit.CheckError, kjit.FaultError), match="out-of-bounds"):
        viewing.kernel(saxpy_source, check=True)(1, 8, (2.0, x, y[:4], 8))
    assert viewing.host(y).tolist()[4:] == [1] * 4


def test_an_array_of_structs(like_numpy):
    kernel = like_numpy.kernel("struct P { int id; float x; };\n__global__ void k(P *p) { p[1].x = p[0].id; }")

    def structs(dtype):
        return like_numpy.array([7, 0, 0, 0, 0, 0], "i4").view(np.dtype(dtype))

    points = structs([("id", "i4"), ("x", "f4")])
    kernel(1, 1, (points,))
    assert like_numpy.host(points.view("f4"))[3] == 7
    with pytest.raises(kjit.ArgumentError, match="12 bytes, not 8"):
        kernel(1, 1, (structs([("id", "i4"), ("x", "f4"), ("y", "f4")]),))


def test_structs_of_one_type_are_held_to_it():
    kernel = kjit.Module("__global__ void k(float2 *p) { p->y = 2; }", device="cpu")["k"]
    pair = np.zeros(1, [("x", "f4"), ("y", "f4")])
    kernel(1, 1, (pair,))
    assert pair["y"] == 2
    with pytest.raises(kjit.ArgumentError, match="made of float32 and int32"):
        kernel(1, 1, (np.zeros(1, [("x", "f4"), ("y", "i4")]),))


def test_a_table_of_pointers_may_be_signed():
    module = kjit.Module("template <class T> __global__ void k(T *table) { table[0] = 0; }", device="cpu")
    table = np.ones(1, "i8")
    module["k<const float *>"](1, 1, (table,))
    assert table[0] == 0
    with pytest.raises(kjit.ArgumentError, match="an array of long"):
        module["k<unsigned long long>"](1, 1, (table,))


def test_a_value_that_jax_is_tracing(saxpy_source):
    jax = pytest.importorskip("jax")
    saxpy = kjit.Module(saxpy_source, device="cpu")["saxpy"]
    with pytest.raises(kjit.ArgumentError, match="outside jax.jit"):
        jax.jit(lambda x: saxpy(1, 1, (2.0, x, x, 1)))(np.ones(1, "f4"))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_what_is_particular_to_pytorch(device, saxpy_source):
    torch = pytest.importorskip("torch")
    source = """#include <cuda_bf16.h>
        #include <cuda_fp8.h>
        __global__ void widen(const __nv_bfloat16 *a, const __nv_fp8_e4m3 *b, float *out) {
            *out = float(*a) + float(*b);
        }
        __global__ void first(kjit::array<const float, 1> x) {}
        __global__ void pair(const float2 *x) {}"""
    module = kjit.Module(source + saxpy_source, device=torch.device(device))
    out = torch.nn.Parameter(torch.zeros(1, device=device))
    a = torch.tensor([1.5], device=device)
    module["widen"](1, 1, (a.bfloat16(), a.to(torch.float8_e4m3fn), out))
    assert out.item() == 3
    with pytest.raises(kjit.ArgumentError, match="'a'.*array of"):
        module["widen"](1, 1, (a.half(), a.to(torch.float8_e4m3fn), out))
    with pytest.raises(kjit.ArgumentError, match="'b'.*array of float8_e5m2"):
        module["widen"](1, 1, (a.bfloat16(), a.to(torch.float8_e5m2), out))
    conjugate = torch.tensor([1j, 2j], device=device).conj()
    for name, lazy in (("pair", conjugate), ("first", conjugate.imag), ("first", torch._neg_view(a))):
        with pytest.raises(kjit.ArgumentError, match="resolve_conj"):
            module[name](1, 1, (lazy,))
    for odd in (a.to_sparse(), torch.empty(1, device="meta")):
        with pytest.raises(kjit.ArgumentError, match="saxpy: parameter 2, 'x'"):
            module["saxpy"](1, 1, (2.0, odd, out, 1))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_a_pytorch_that_lacks_the_exchange_api(device, saxpy_source, monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.delattr(torch.Tensor, "__dlpack_c_exchange_api__")

    class Old(torch.Tensor):
        pass

    x = torch.ones(4, device=device, requires_grad=True).as_subclass(Old)
    y = torch.ones(4, device=device).as_subclass(Old)
    kjit.Module(saxpy_source, device=device)["saxpy"](1, 4, (2.0, x, y, 4))
    assert y.tolist() == [3] * 4


def test_read_only_and_foreign_byte_orders(saxpy_source):
    saxpy = kjit.Module(saxpy_source, device="cpu")["saxpy"]
    fixed, y = np.ones(1, "f4"), np.ones(1, "f4")
    fixed.flags.writeable = False
    saxpy(1, 1, (2.0, fixed, y, 1))
    assert y[0] == 3
    for wrong, cause in (
        (fixed, "read-only"),
        (np.ones(1, ">f4"), "big-endian"),
        (np.ones(1, object), "object"),
        (np.ma.array(y), "mask"),
    ):
        with pytest.raises(kjit.ArgumentError, match=f"'y'.*{cause}"):
            saxpy(1, 1, (2.0, y, wrong, 1))


def test_a_launch_keeps_no_reference(library, saxpy_source):
    x, wrong = library.array([1], "f4"), library.array([1], "i4")
    saxpy = library.kernel(saxpy_source)
    before = sys.getrefcount(x), sys.getrefcount(wrong), sys.getrefcount(saxpy)
    for _ in range(20):
        saxpy(1, 1, [2.0, x, x, 1])
        with pytest.raises(kjit.ArgumentError):
            saxpy(1, 1, (2.0, x, wrong, "n"))
    gc.collect()
    assert (sys.getrefcount(x), sys.getrefcount(wrong), sys.getrefcount(saxpy)) == before


@pytest.mark.gpu
def test_memory_on_the_wrong_side_is_refused(saxpy_source):
    torch, cupy, jax = map(pytest.importorskip, ("torch", "cupy", "jax"))
    on_gpu, on_cpu = (kjit.Module(saxpy_source, device=device)["saxpy"] for device in ("gpu", "cpu"))
    host = np.ones(1, "f4")
    for x in (host, torch.ones(1), jax.device_put(host, jax.devices("cpu")[0])):
        with pytest.raises(kjit.ArgumentError, match="'x'.*in the host's memory.*copy it to the GPU"):
            on_gpu(1, 1, (2.0, x, cupy.ones(1, "f4"), 1))
    for x in (cupy.ones(1, "f4"), torch.ones(1, device="cuda"), jax.numpy.ones(1)):
        with pytest.raises(kjit.ArgumentError, match="'x'.*is on a GPU"):
            on_cpu(1, 1, (2.0, x, host, 1))


@pytest.mark.gpu
def test_addresses_pinned_memory_and_the_array_interface(saxpy_source):
    torch, cupy = map(pytest.importorskip, ("torch", "cupy"))
    saxpy = kjit.Module(saxpy_source)["saxpy"]
    x, y = cupy.ones(1, "f4"), cupy.zeros(1, "f4")
    pinned = torch.ones(1).pin_memory()
    described = type("Described", (), {"__cuda_array_interface__": x.__cuda_array_interface__})()
    for each in (x.data.ptr, x.data, pinned, described):
        saxpy(1, 1, (2.0, each, y, 1))
    assert y.item() == 8
