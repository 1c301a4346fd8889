// More kernels of the kinds in plain.cu, as people first write them. bench/plain.c has their sizes.

__global__ void add(const float *a, const float *b, float *c, size_t n) {
    for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += (size_t)gridDim.x * blockDim.x) c[i] = a[i] + b[i];
}

__device__ float smooth_step(float x) { return 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x))); }
__global__ void gelu(const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = smooth_step(x[i]);
}

__global__ void add_bias(float *x, const float *bias, int n, int channels) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] += bias[i % channels];
}

__global__ void to_half(const float *x, half *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    y[i] = __float2half(x[i]);
}

__global__ void threshold(unsigned char *image, int w, int h, int level) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) {
        if (image[y * w + x] > level) image[y * w + x] = 255;
        else image[y * w + x] = 0;
    }
}

__global__ void grey(const unsigned char *rgb, unsigned char *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

__global__ void laplace(const float *u, float *next, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && x < w - 1 && y > 0 && y < h - 1) {
        int at = y * w + x;
        next[at] = 0.25f * (u[at - 1] + u[at + 1] + u[at - w] + u[at + w]);
    }
}

__global__ void fir(const float *x, const float *taps, float *y, int n, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    y[i] = 0;
    for (int k = 0; k < count; k++) y[i] += taps[k] * x[i + k];
}

__global__ void column_means(const float *a, float *means, int rows, int columns) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j >= columns) return;
    means[j] = 0;
    for (int i = 0; i < rows; i++) means[j] += a[i * columns + j];
    means[j] /= rows;
}

__global__ void pull(const float *at, const float *mass, float *force, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    force[i] = 0;
    for (int j = 0; j < n; j++) {
        float d = at[j] - at[i];
        force[i] += mass[j] * rsqrtf(d * d + 1) / n;
    }
}

__global__ void max_pool(const float *in, float *out, int planes, int h, int w, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, ow = w / size, oh = h / size;
    if (i >= planes * oh * ow) return;
    int x = i % ow, y = i / ow % oh, plane = i / (ow * oh);
    float best = -1e30f;
    for (int j = 0; j < size; j++)
        for (int k = 0; k < size; k++) best = fmaxf(best, in[(plane * h + y * size + j) * w + x * size + k]);
    out[i] = best;
}

__global__ void embed(const unsigned *tokens, const float *table, float *out, int count, int width, int words) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count * width) out[i] = table[tokens[i / width] % words * width + i % width];
}

__global__ void softmax(const float *in, float *out, int width) {
    const float *row = in + (size_t)blockIdx.x * width;
    float top = -1e30f, sum = 0;
    for (int i = threadIdx.x; i < width; i += 32) top = fmaxf(top, row[i]);
    for (int step = 16; step; step /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, step));
    for (int i = threadIdx.x; i < width; i += 32) sum += expf(row[i] - top);
    for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    for (int i = threadIdx.x; i < width; i += 32) out[(size_t)blockIdx.x * width + i] = expf(row[i] - top) / sum;
}
