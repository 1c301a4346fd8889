#!/bin/sh
# Usage: deps.sh DEPS_FOLDER GROUP...   where a group is build, nvrtc, python, test, pytest, frameworks, fuzz, install
# or lint.
# Finds what each group needs, and fetches what is missing unless FETCH=0. `build` also writes DEPS_FOLDER/clang.mk.
set -eu
mkdir -p "$1"
deps=$(cd "$1" && pwd)
shift
CC=${CC:-cc} CXX=${CXX:-g++} PYTHON=${PYTHON:-python3}

say() { echo "kjit: $*" >&2; }

may_fetch() {
    [ "${FETCH:-1}" != 0 ] && return
    say "$1 is missing, and fetching is off (FETCH=0); install $2"
    exit 3
}

unpacked=$deps/root
unpacked_libraries=$unpacked/usr/lib/$(uname -m)-linux-gnu
export PATH="$PATH:$unpacked/usr/bin" PKG_CONFIG_PATH="${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$unpacked_libraries/pkgconfig"
export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$unpacked_libraries:$unpacked/lib/${unpacked_libraries##*/}"

export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$unpacked/usr/lib/python3/dist-packages"

can_be_root() { [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

private_apt() { apt-get -qq -o Dir::State::Lists="$deps/apt/lists" -o Dir::Cache="$deps/apt" -o Debug::NoLocking=1 "$@"; }

apt_update() {
    [ -z "${apt_is_updated:-}" ] || return 0
    if can_be_root; then
        as_root apt-get update -qq >&2
    else
        mkdir -p "$deps/apt/lists/partial" "$deps/apt/archives/partial"
        private_apt update >&2
    fi
    apt_is_updated=1
}

# For a user who is not root. What the system has already is left out, so that no second libc gets in the way.
apt_unpack() {
    private_apt install --download-only -y --no-install-recommends "$@" >/dev/null
    for package in "$deps"/apt/archives/*.deb; do
        dpkg -s "$(dpkg-deb -f "$package" Package)" 2>/dev/null | grep -q 'ok installed' || dpkg -x "$package" "$unpacked"
    done
}

# apt_install WHAT PACKAGE...
apt_install() {
    what=$1
    shift
    may_fetch "$what" "$*"
    command -v apt-get >/dev/null || { say "$what is missing, and there is no apt; install what Debian calls $*" && exit 3; }
    apt_update
    if can_be_root; then
        say "$what is missing; installing $* with apt"
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
    else
        say "$what is missing; unpacking $* into $unpacked"
        apt_unpack "$@"
    fi
}

# The same, for what works only where the system puts it. Fails if it cannot be had.
apt_install_in_place() {
    can_be_root && [ "${FETCH:-1}" != 0 ] && command -v apt-get >/dev/null && { apt_install "$@" || exit; return; }
    what=$1
    shift
    say "$what is missing; ask root for: $*"
    return 3
}

# Where that cannot be told, apt_install says why.
apt_has() {
    [ "${FETCH:-1}" != 0 ] && command -v apt-get >/dev/null || return 0
    apt_update
    if can_be_root; then apt-get -qq -s install "$1"; else private_apt -s install "$1"; fi >/dev/null 2>&1
}

has_header() { echo "#include <$1>" | $CC ${CPPFLAGS:-} -I"$unpacked/usr/include" -E -x c - >/dev/null 2>&1; }

need_program() { command -v "$1" >/dev/null || apt_install "$1" "$2"; }

# pip_install WHAT FOLDER PACKAGE...
pip_install() {
    wanted=$1 folder=$2
    shift 2
    may_fetch "$wanted" "$* with pip"
    python3 -m pip --version >/dev/null 2>&1 || apt_install pip python3-pip
    say "$wanted is missing; fetching $* with pip into $folder"
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install -q --disable-pip-version-check --upgrade --target "$folder" "$@" >&2
}

# clang's C++ interface changes with each major version, so only this one will do.
find_llvm() {
    for root in ${LLVM:-} /usr/lib/llvm-19 /usr/lib64/llvm19 "${CONDA_PREFIX:-/usr/local}" /usr "$unpacked/usr/lib/llvm-19"; do
        grep -qs 'CLANG_VERSION_MAJOR 19' "$root/include/clang/Basic/Version.inc" || continue
        [ -e "$root/include/llvm/ADT/StringRef.h" ] || continue
        for library in "$root"/lib/libclang-cpp.so* "$root"/lib64/libclang-cpp.so*; do [ -e "$library" ] && return; done
    done
    return 1
}

fetch_llvm() {
    apt_has libclang-cpp19-dev || {
        say "this system packages no clang 19. Add the LLVM project's repository for it (see apt.llvm.org) and run make"
        say "again, or install clangdev=19 from conda-forge and run make LLVM=THAT_PREFIX"
        exit 3
    }
    apt_install "clang 19's library" libclang-19-dev libclang-cpp19-dev llvm-19-dev
}

# An unpacked g++ cannot find the parts of GCC that the system has, but the system's gcc can be shown the rest.
unpacked_cxx() {
    for compiler in "$unpacked"/usr/lib*/gcc/*/*/cc1plus; do
        [ -e "$compiler" ] || continue
        folder=$(dirname "$compiler")
        version=${folder##*/}
        echo "gcc -B$folder -isystem $unpacked/usr/include/c++/$version -isystem" "$unpacked"/usr/include/*/c++/"$version"
    done
}

dlpack_has() { echo '#include <dlpack/dlpack.h>' | $CC ${CPPFLAGS:-} -I"$deps/include" -E -x c - 2>/dev/null | grep -q "$1"; }

# Debian 12 and Ubuntu 24.04 have only DLPack 0.6. Its makers ship the current header with Apache TVM's FFI.
fetch_dlpack() {
    pip_install "DLPack's current header" "$deps/tvm" --no-deps --only-binary :all: apache-tvm-ffi
    mkdir -p "$deps/include/dlpack"
    cp "$(find "$deps/tvm" -name dlpack.h | head -n 1)" "$deps/include/dlpack/"
    rm -r "$deps/tvm"
}

group_build() {
    command -v "${CC%% *}" >/dev/null || apt_install_in_place "a C compiler" gcc libc6-dev
    has_header xxhash.h || apt_install xxHash libxxhash-dev
    dlpack_has DLManagedTensorVersioned || fetch_dlpack
    command -v "${CXX%% *}" >/dev/null || [ -n "$(unpacked_cxx)" ] || apt_install "a C++ compiler" g++
    find_llvm || { fetch_llvm && find_llvm; }
    library=$(readlink -f "$library")
    {
        command -v "${CXX%% *}" | grep -qv "^$unpacked/" || echo "UNPACKED_CXX := $(unpacked_cxx)"
        echo "CLANG_INCLUDE := $root/include"
        echo "CLANG_LIBRARY := $library"
        echo "LLVM_LIBRARY := $(ldd "$library" | awk '/libLLVM/ { print $3 }')"
        echo "CLANG_SONAME := $(readelf -d "$library" | sed -n 's/.*SONAME.*\[\(.*\)\]/\1/p')"
        echo "CLANG_UNPACKED := $({ echo "$library" && ldd "$library" | cut -d' ' -f3; } | grep -F "$unpacked/" | xargs)"
    } >"$deps/clang.mk"
}

# kjit itself knows best where NVRTC may be, and has already chosen the one that suits best.
group_nvrtc() {
    report=$("$deps/../kjit" doctor || true)
    driver=$(echo "$report" | sed -n 's/^driver: *CUDA \([0-9]*\).*/\1/p')
    oldest_gpu=$(echo "$report" | sed -n 's/^GPU:.*, sm_\([0-9]*\),.*/\1/p' | sort -n | head -n 1)
    found=$(echo "$report" | sed -n 's/^NVRTC: *\([0-9]*\).*/\1/p')
    # A driver loads no code from a later major version. NVRTC 12 dropped the GPUs before sm_50, and 13 those before sm_75.
    newest=${driver:-99}
    if [ "${oldest_gpu:-75}" -lt 75 ] && [ "$newest" -gt 12 ]; then newest=12; fi
    if [ "${oldest_gpu:-75}" -lt 50 ]; then newest=11; fi
    if echo "$report" | grep -q 'cannot find NVRTC'; then
        lacking=NVRTC
    elif [ "${found:-0}" -gt "$newest" ] && [ -z "${KJIT_NVRTC:-}" ]; then
        lacking="an NVRTC for this GPU and driver"
    else
        return 0
    fi
    package='nvidia-cuda-nvrtc==13.0.*'
    [ "$newest" -ge 13 ] || package=nvidia-cuda-nvrtc-cu$newest
    pip_install "$lacking" "$deps" "$package"
}

# The cg lowering needs NVIDIA's headers, and the tests assemble PTX with ptxas.
group_test() {
    need_program pkg-config pkg-config
    # The tests that need these two are reported as skipped without them.
    command -v mpirun >/dev/null && command -v mpicc >/dev/null || apt_install_in_place "Open MPI" openmpi-bin libopenmpi-dev || true
    [ -e /usr/share/i18n/locales/de_DE ] || apt_install_in_place "a locale with decimal commas" locales || true
    for version in 11.8 12.0 12.4; do
        [ -d "$deps/nvrtc-$version" ] || pip_install "NVRTC $version" "$deps/nvrtc-$version" --no-deps "nvidia-cuda-nvrtc-cu${version%.*}==$version.*"
    done
    pkg-config --exists check || apt_install Check check
    if [ -d "$deps/nvidia/cu13" ] && [ ! -e "$deps/nvidia/cu13/bin/ptxas" ] && [ "${FETCH:-1}" != 0 ]; then
        pip_install "the CUDA toolkit" "$deps" 'nvidia-cuda-nvrtc==13.0.*' 'nvidia-cuda-nvcc==13.0.*' \
            'nvidia-cuda-runtime==13.0.*' 'nvidia-cuda-cccl==13.0.*' 'nvidia-cuda-crt==13.0.*' 'nvidia-nvvm==13.0.*'
    fi
}

group_python() {
    dlpack_has DLPackExchangeAPI || fetch_dlpack
    [ -e "$("$PYTHON" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ] ||
        apt_install_in_place "Python's headers" python3-dev
}

group_pytest() {
    PYTHONPATH=$deps/python python3 -c 'import numpy, pytest' 2>/dev/null || pip_install "pytest or NumPy" "$deps/python" pytest numpy
}

# They take 6 GB, so only CI asks for them. The tests that need them are reported as skipped without them.
group_frameworks() {
    PYTHONPATH=$deps/frameworks python3 -c 'import jax, torch' 2>/dev/null ||
        pip_install "PyTorch or JAX" "$deps/frameworks" --no-compile torch jax
}

group_fuzz() {
    need_program clang-19 clang-19
    ls "$(clang-19 -print-resource-dir)"/lib/*/libclang_rt.fuzzer*.a >/dev/null 2>&1 || apt_install libFuzzer libclang-rt-19-dev
}

group_install() {
    need_program cmake cmake
    need_program ninja ninja-build
    need_program git git
    python3 -c 'import ensurepip' 2>/dev/null || apt_install_in_place "Python's venv" python3-venv
    need_program clangd-19 clangd-19
}

group_lint() {
    need_program clang-format-19 clang-format-19
    need_program clang-tidy-19 clang-tidy-19
    PYTHONPATH=$deps/python python3 -c 'import mypy, ruff' 2>/dev/null || pip_install "ruff or mypy" "$deps/python" ruff mypy
}

for group in "$@"; do "group_$group"; done
