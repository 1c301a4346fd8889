"""A launch goes to the framework's current stream, and so into its graphs."""

import gc

import pytest

import kjit

pytestmark = pytest.mark.gpu

# A launch on any other stream than the writer's would run long before this has written.
SLOW_FILL = """__global__ void slow_fill(float *x, float value) {
    for (long long start = clock64(); clock64() - start < 100000000;) {}
    *x = value;
}"""


@pytest.fixture
def module(saxpy_source):
    return kjit.Module(saxpy_source + SLOW_FILL)


@pytest.mark.parametrize("way", ["tensors", "addresses", "given"])
def test_pytorchs_stream(module, way):
    torch = pytest.importorskip("torch")
    x, stream = torch.zeros(1, device="cuda"), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(None if way == "given" else stream):
        pointer = x.data_ptr() if way == "addresses" else x
        module["slow_fill"](1, 1, (pointer, 5), stream=stream if way == "given" else None)
    with torch.cuda.stream(stream):
        assert (x + 1).item() == 6


@pytest.mark.parametrize("is_given", [False, True])
def test_cupys_stream(module, is_given):
    cupy = pytest.importorskip("cupy")
    x, stream = cupy.zeros(1, "f4"), cupy.cuda.Stream(non_blocking=True)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream.null if is_given else stream:
        module["slow_fill"](1, 1, (x, 5), stream=stream if is_given else None)
    with stream:
        assert (x + 1).item() == 6
    del stream
    gc.collect()
    module.context.synchronize()


def test_jax_sees_what_a_launch_has_written(module):
    jnp = pytest.importorskip("jax.numpy")
    x = jnp.zeros(1) + 1
    module["slow_fill"](1, 1, (x, 5))
    assert (x + 1).item() == 6


def test_frameworks_on_different_streams_are_refused(module):
    torch, cupy = map(pytest.importorskip, ("torch", "cupy"))
    args = (2.0, cupy.ones(1, "f4"), torch.ones(1, device="cuda"), 1)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        with pytest.raises(kjit.ArgumentError, match="'y'.*stream="):
            module["saxpy"](1, 1, args)
        module["saxpy"](1, 1, args, stream=torch.cuda.current_stream().cuda_stream)
        assert args[2].item() == 3
    with pytest.raises(kjit.ArgumentError, match="the stream must be"):
        module["saxpy"](1, 1, args, stream="mine")


@pytest.mark.parametrize("start", ["cold", "prepared", "eager", "profiled"])
def test_inside_a_graph_of_pytorchs(saxpy_source, start):
    torch = pytest.importorskip("torch")
    n = 1 << 20
    context = kjit.Context(specialize="eager" if start == "eager" else None, profile=start == "profiled")
    saxpy, doomed = kjit.Module(saxpy_source, device=context)["saxpy"], kjit.Module(SLOW_FILL)
    x, y = torch.ones(n, device="cuda"), torch.zeros(n, device="cuda")
    if start == "prepared":
        saxpy.prepare(n // 256, 256, (2.0, x, y, n))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(10):
            saxpy(n // 256, 256, (2.0, x + 1, y, n))
        del doomed
        y += 1
    assert y.sum().item() == 0
    graph.replay()
    graph.replay()
    assert (y == 82).all().item()
    assert saxpy.variants().specialized_launches == (10 if start == "prepared" else 0)
