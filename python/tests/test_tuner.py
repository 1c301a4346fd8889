import numpy as np
import pytest

import kjit

# With EACH = 3 it misses elements, so that must be rejected.
SCALE = """template <int EACH> __global__ void scale(float *x, int n) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * EACH;
    for (int i = first; i < first + (EACH & ~1) + (EACH == 1) && i < n; i++) x[i] *= FACTOR;
}"""


def tune(library, x, **more):
    settings = {
        "kernel": "scale<EACH>",
        "knobs": {"EACH": [1, 3, 4]},
        "blocks": [32, (64,)],
        "grid": lambda given: -(-500 // (given["EACH"] * given["block"][0])),
        "args": (x, 500),
        "defines": {"FACTOR": 2},
        "device": library.device,
    }
    return kjit.tune(SCALE, **settings | more)


def test_the_best_is_found_launched_and_remembered(viewing):
    x, trials = viewing.array([1] * 500, "f4"), []
    tuning = tune(viewing, x, progress=trials.append, problem=viewing.name)
    assert [(trial.values["EACH"], trial.block[0], trial.rejection is None) for trial in trials] == [
        (each, block, each != 3) for each in (1, 3, 4) for block in (32, 64)
    ]
    assert tuning.best.ms == min(trial.ms for trial in trials if not trial.rejection)
    assert viewing.host(x).tolist() == [1] * 500
    tuning((x, 500))
    assert viewing.host(x).tolist() == [2] * 500
    with pytest.raises(kjit.ArgumentError, match="give grid="):
        tuning((x, 499))
    tuning((x, 1), grid=1)
    assert viewing.host(x).tolist()[:2] == [4, 2]
    again = tune(viewing, x, problem=viewing.name).best
    assert again.is_remembered and not tuning.best.is_remembered
    assert (again.values, again.block) == (tuning.best.values, tuning.best.block)


def test_covering_chooses_blocks(saxpy_source):
    x, y, trials = np.ones(300, "f4"), np.ones(300, "f4"), []
    tuning = kjit.tune(
        saxpy_source, kernel="saxpy", grid=300, cover=True, args=(2.0, x, y, 300), device="cpu", progress=trials.append
    )
    tuning([2.0, x, y, 300])
    assert len({trial.block for trial in trials}) > 1 and (y == 3).all()


@pytest.mark.parametrize("where", ["grid", "progress"])
def test_an_exception_ends_the_search(like_numpy, where):
    x = like_numpy.array([1] * 500, "f4")
    with pytest.raises(ZeroDivisionError):
        tune(like_numpy, x, problem=where, **{where: lambda given: 1 / 0})
    assert like_numpy.host(x).tolist() == [1] * 500
    assert not tune(like_numpy, x, problem=where).best.is_remembered


def test_an_empty_grid_does_not_win(like_numpy):
    x, trials = like_numpy.array([1] * 500, "f4"), []
    tuning = tune(like_numpy, x, grid=lambda given: 0 if given["EACH"] < 4 else 4, progress=trials.append)
    assert tuning.best.values == {"EACH": 4} and "its grid is empty" in trials[0].rejection
    with pytest.raises(kjit.ArgumentError, match="not None"):
        tune(like_numpy, x, grid=lambda given: None, retune=True)


def test_a_source_that_never_compiles(like_numpy):
    with pytest.raises(kjit.CompileError, match="FACTOR"):
        tune(like_numpy, like_numpy.array([1] * 500, "f4"), defines={})
