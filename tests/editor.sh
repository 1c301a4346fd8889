#!/bin/bash
# Usage: editor.sh KJIT, from the root of the repository. Has clangd read kernels with what `kjit flags` prints.
set -euo pipefail
repository=$PWD kjit=$1 clangd=${CLANGD:-clangd-19} scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "editor.sh failed at line $LINENO" >&2' ERR
mkdir -p "$scratch/my kernels/my headers" && cd "$scratch/my kernels"

# With every line, it would also try each refactoring at each token.
check() { "$clangd" --check="$1" --check-lines=1 --log=error 2>&1; }
accepts() {
    local file
    for file; do check "$file" || { echo "$clangd finds errors in $file" >&2 && return 1; }; done
}
# refuses SOURCE MESSAGE
refuses() {
    echo "$1" >wrong.kj
    ! report=$(check wrong.kj) && grep -qF "$2" <<<"$report"
}

cp "$repository"/samples/{*.kj,interop/*.kj,decoder.h} .
# plot.c gives its kernel this header as a string.
echo 'x * y' >'my headers/expression'
"$kjit" flags -I 'my headers' >compile_flags.txt
accepts ./*.kj
cp reduce.kj reduce.cu
accepts reduce.cu

refuses '__global__ void k(int *p) { *p = threadIdx.w; }' "no member named 'w' in 'uint3'"
refuses '__global__ void k(int *p) { atomicAdd(p); }' "no matching function for call to 'atomicAdd'"
refuses '__global__ void k(half *p) {}' "unknown type name 'half'"

"$kjit" flags --arch sm_90 >compile_flags.txt
cp "$repository"/tests/cases/{async_stages,atomics,generics,grid_group,inline_ptx,tensor_tile,tiles}.cu .
accepts ./*.cu

echo 'constexpr int first = 1;' >'my headers/first one.h'
cat >options.kj <<'END'
#define value not a name
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>
#include <cuda/std/limits>
#include <cuda_fp16.h>
#include <kjit/device.h>
#include <stdint.h>
static_assert(__CUDA_ARCH__ == 800 && KJIT_HAS(warp_reduce) && !KJIT_HAS(clusters) && CUDA_VERSION == 12040);
static_assert(N == 4 && sizeof(T) == 8 && first == 1 && TWICE(2) == 4 && __cplusplus == 202002L && __USE_FAST_MATH__);
#if defined(__CUDACC_RTC__) || !defined(value)
#error
#endif
__constant__ float time;
__global__ void k(cudaTextureObject_t image, half *out, uint32_t *count) {
    auto twice = [] __device__(float x) { return 2 * x; };
    *out = __float2half(twice(tex2D<float>(image, time, 0)) + cuda::std::numeric_limits<float>::min());
    cuda::atomic_ref<uint32_t, cuda::thread_scope_device>(*count).fetch_add(1);
}
END
options=(--arch sm_80 --cuda-version 12.4 --std c++20 --fast-math -DN=4 -DT=double '-DTWICE(x)=(2 * x)' -U__CUDACC_RTC__
    -include 'my headers/first one.h')
"$kjit" options.kj "${options[@]}" --emit ir >/dev/null
"$kjit" flags "${options[@]}" -o "$scratch/compile_flags.txt" && rm compile_flags.txt
accepts options.kj

# clangd hides the errors of what the flags include, so here the source includes that, and then every other header.
"$kjit" flags --arch sm_90 -DN=4 -DT=double >flags
headers=$(grep -A1 -x -- -isystem flags | tail -n 1)
grep -v -e '^-include$' -e 'start\.h$' flags >compile_flags.txt
{ echo kjit/editor/start.h && find "$headers" -type f -not -path "$headers/kjit/*" -printf '%P\n'; } | sed 's/.*/#include <&>/' >all.kj
accepts all.kj
echo "$clangd reads kernels"
