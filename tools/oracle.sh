#!/bin/sh
# Usage: oracle.sh CASE.cu. Prints what the case gives when nvcc builds it: the content of CASE.out. Needs a GPU.
set -eu
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
read -r _ _ grid block shared _ <"$1"
launch=cudaLaunchCooperativeKernel
grep -q __cluster_dims__ "$1" && launch=cudaLaunchKernel
# NVIDIA's headers multicast only on sm_90a, though any sm_90 can.
arch=native
grep -q multicast "$1" && arch=sm_90a
cat "$1" - >"$scratch/case.cu" <<MAIN
#include <stdio.h>
int main() {
    int *in;
    long long *out;
    void *arguments[] = {&in, &out};
    cudaMallocManaged(&in, 1024 * sizeof *in), cudaMallocManaged(&out, 64 * sizeof *out);
    for (int i = 0; i < 1024; i++) in[i] = i, out[i % 64] = -1;
    if ($launch((void *)k, dim3($grid), dim3($block), arguments, $shared) || cudaDeviceSynchronize()) return 1;
    for (int i = 0; i < 64; i++) printf("%lld%c", out[i], i < 63 ? ' ' : '\n');
}
MAIN
nvcc -w -O3 -std=c++17 --expt-relaxed-constexpr -arch=$arch -I"$(dirname "$1")" "$scratch/case.cu" -o "$scratch/case"
"$scratch/case"
