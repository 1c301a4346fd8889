"""Run `pytest samples/pytorch`. It needs no GPU, and any race or bad access in the kernels fails it."""

import pytest

torch = pytest.importorskip("torch")

from swiglu import swiglu  # noqa: E402

pytestmark = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])


def inputs(shape, device, dtype=torch.float32):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    torch.manual_seed(0)
    return [torch.randn(shape, device=device, dtype=dtype, requires_grad=True) for _ in range(2)]


@pytest.mark.parametrize("shape", [(0,), (1,), (3, 257)])
def test_it_agrees_with_pytorch(shape, device):
    gate, up = inputs(shape, device)
    ours, theirs = swiglu(gate, up), torch.nn.functional.silu(gate) * up
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(out.sum(), (gate, up)) for out in (ours, theirs)))


def test_transposed_inputs(device):
    gate, up = inputs((5, 5), device)
    torch.testing.assert_close(swiglu(gate.T, up), torch.nn.functional.silu(gate.T) * up)


def test_the_gradient_against_finite_differences(device):
    assert torch.autograd.gradcheck(swiglu, inputs((2, 3), device, torch.float64))


def test_it_is_a_well_formed_operator(device):
    assert set(torch.library.opcheck(swiglu, tuple(inputs((4, 8), device))).values()) == {"SUCCESS"}
