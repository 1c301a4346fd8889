"""With --gpu, only the tests that need a GPU run, and a skip is a failure."""

import functools
import os
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest

import kjit

# JAX would otherwise take three quarters of the GPU's memory.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
for variable in ("KJIT_DEVICE", "KJIT_LOG", "KJIT_PROFILE", "KJIT_SPECIALIZE"):
    os.environ.pop(variable, None)


def pytest_addoption(parser):
    parser.addoption("--gpu", action="store_true")


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::kjit.CheckWarning")
    config.addinivalue_line("filterwarnings", "error::kjit.CompileWarning")


def pytest_collection_modifyitems(config, items):
    if config.getoption("gpu"):
        items[:] = [item for item in items if item.get_closest_marker("gpu")]


@functools.cache
def has_gpu():
    return kjit.Context("auto").device.kind == "gpu"


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not has_gpu():
        pytest.skip("needs a GPU")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("gpu"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["KJIT_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@dataclass
class Library:
    """Makes one library's arrays on one device."""

    name: str
    device: str
    package: Any

    def array(self, values, dtype=None):
        host = np.array(values, dtype)
        if self.name == "torch":
            return self.package.from_numpy(host).to("cuda" if self.device == "gpu" else "cpu")
        if self.name == "jax":
            return self.package.device_put(host, self.package.devices(self.device)[0]) + host.dtype.type(0)
        return self.package.asarray(host)

    def host(self, array):
        return np.asarray(array.cpu() if self.name == "torch" else array.get() if self.name == "cupy" else array)

    def kernel(self, source, **options):
        module = kjit.Module(source, device=self.device, **options)
        return module[next(iter(module))]


def libraries(*names):
    return [pytest.param(name, marks=pytest.mark.gpu if name.endswith("gpu") else ()) for name in names]


def open_library(request):
    name, device = request.param.split("-")
    return Library(name, device, pytest.importorskip(name))


@pytest.fixture(params=libraries("numpy-cpu", "torch-cpu", "jax-cpu", "torch-gpu", "cupy-gpu", "jax-gpu"))
def library(request):
    return open_library(request)


@pytest.fixture(params=libraries("numpy-cpu", "torch-cpu", "torch-gpu", "cupy-gpu"))
def viewing(request):
    """A library whose slices are views."""
    return open_library(request)


@pytest.fixture(params=libraries("numpy-cpu", "cupy-gpu"))
def like_numpy(request):
    return open_library(request)


@pytest.fixture
def saxpy_source():
    return """extern "C" __global__ void saxpy(float a, const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}"""
