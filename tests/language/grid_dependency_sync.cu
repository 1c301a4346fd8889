// launch: 1,1,1 32,1,1 0 sm_90
__global__ void k(const int *in, long long *out) {
    int t = threadIdx.x;
    cudaGridDependencySynchronize();
    out[t] = in[t] * 3;
    cudaTriggerProgrammaticLaunchCompletion();
}
