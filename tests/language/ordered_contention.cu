// launch: 4,1,1 64,1,1 0
// Every thread updates the same few objects, some of which share a word.
#include <cuda/atomic>

template <class T> __device__ cuda::atomic_ref<T, cuda::thread_scope_device> at(long long *out, int index = 0) {
    return cuda::atomic_ref<T, cuda::thread_scope_device>(((T *)out)[index]);
}

__global__ void k(const int *in, long long *out) {
    int t = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (t < 200) at<unsigned char>(out, t % 8).fetch_add(t % 8 + 1, cuda::memory_order_relaxed);
    at<short>(out + 1, t % 4).fetch_max(t);
    at<long long>(out + 2).fetch_sub(t, cuda::memory_order_acq_rel);
    at<unsigned>(out + 3).fetch_min(t + 5);
    __nv_atomic_fetch_add((unsigned long long *)out + 4, t, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_max(out + 5, t, __NV_ATOMIC_SEQ_CST);
    __nv_atomic_and((unsigned *)(out + 6), ~(1u << t % 16), __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_SYSTEM);
    long long seen = __nv_atomic_load_n(out + 7, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
    while (!__nv_atomic_compare_exchange_n(out + 7, &seen, seen + 2, false, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_RELAXED)) {}

    __shared__ float sum, least;
    __shared__ double wide;
    if (!threadIdx.x) sum = wide = 0, least = 1000;
    __syncthreads();
    cuda::atomic_ref<float, cuda::thread_scope_block>(sum).fetch_add(t * 0.5f);
    cuda::atomic_ref<float, cuda::thread_scope_block>(least).fetch_min(t + 0.25f);
    __nv_atomic_sub(&wide, t, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
    __nv_atomic_thread_fence(__NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_BLOCK);
    __syncthreads();
    if (threadIdx.x) return;
    __nv_atomic_store_n(out + 8 + blockIdx.x, sum * 2, __NV_ATOMIC_RELAXED);
    __nv_atomic_exchange_n(out + 12 + blockIdx.x, least * 4, __NV_ATOMIC_RELAXED);
    out[16 + blockIdx.x] = wide;
}
