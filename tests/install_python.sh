#!/bin/bash
# From the root of the repository. Installs the Python package in each of three ways, and uses it from elsewhere.
set -euo pipefail
repository=$PWD scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "install_python.sh failed at line $LINENO" >&2' ERR
export KJIT_CACHE_DIR=$scratch/cache PIP_DISABLE_PIP_VERSION_CHECK=1
unset MAKEFLAGS PYTHONPATH
cd "$scratch"
python3 -m venv env
env/bin/pip install -q numpy

# The helper must be the package's own, and not the one in the build folder.
use_and_uninstall() {
    env/bin/python - <<'SCRIPT'
import importlib.metadata, kjit, numpy
assert kjit.__version__ == importlib.metadata.version("kjit")
x = numpy.zeros(4, "i4")
kjit.Module("__global__ void k(int *x) { x[threadIdx.x] = threadIdx.x; }", device="cpu", no_cache=True)["k"](1, 4, (x,))
assert x.tolist() == [0, 1, 2, 3]
SCRIPT
    env/bin/kjit "$repository/samples/saxpy.kj" --arch sm_90 | grep -c 'entry saxpy' >/dev/null
    { env/bin/kjit doctor || true; } | grep -c 'site-packages/kjit/libexec/kjit/kjit-worker' >/dev/null
    env/bin/kjit flags | grep -c 'site-packages/kjit/share' >/dev/null
    ls env/lib/python3*/site-packages/kjit/{py.typed,_kjit.pyi} >/dev/null
    env/bin/pip uninstall -q -y kjit
    [ ! -e env/bin/kjit ]
}

(cd "$repository" && "$scratch/env/bin/pip" install -q .)
use_and_uninstall

env/bin/pip wheel -q --no-deps -w dist "$repository"
env/bin/pip install -q dist/kjit-*-cp311-abi3-linux_*.whl
use_and_uninstall

# This one is a whole build, so it is unoptimised to be quick.
CFLAGS=-O0 CXXFLAGS=-O0 env/bin/pip install -q "git+file://$repository"
use_and_uninstall
echo "installing the Python package works"
