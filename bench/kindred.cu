// Kernels of the same kinds as everyday.cu's, spelled otherwise and of other types and sizes. They were written before
// the cost model was tuned for stages and merges, and are reported apart. Each kernel's comment is its launch.

// ---- Neighbouring threads read the same data ----

// --grid 94,75 --block 16,16 a=random:1200x900 b=random:900x1500 c=random:1200x1500 m=1200 n=1500 depth=900 alpha=1.5 beta=0.5
__global__ void gemm_double(const double *a, const double *b, double *c, int m, int n, int depth, double alpha, double beta) {
    unsigned column = threadIdx.x + blockIdx.x * blockDim.x, row = threadIdx.y + blockIdx.y * blockDim.y;
    if (row >= m) return;
    if (column >= n) return;
    double total = 0;
    for (const double *left = a + row * depth, *end = left + depth, *right = b + column; left != end; right += n) total += *left++ * *right;
    c[row * n + column] = alpha * total + beta * c[row * n + column];
}

// --grid 32,128 --block 32,8 samples=random:5000x1024 out=fill:1024x1024:0 count=5000 features=1024
__global__ void covariance(const float *samples, float *out, int count, int features) {
    int p = blockIdx.y * 8 + threadIdx.y, q = blockIdx.x * 32 + threadIdx.x;
    out[p * features + q] = 0;
    for (int s = 0; s < count; ++s) out[p * features + q] += samples[s * features + p] * samples[s * features + q];
    out[p * features + q] /= count - 1;
}

// --grid 4,32,48 --block 32,16 weights=random:48x500x500 values=random:48x500x128 out=fill:48x500x128:0 length=500 width=128
__global__ void attend(const float *weights, const float *values, float *out, int length, int width) {
    size_t head = blockIdx.z;
    int d = blockIdx.x * blockDim.x + threadIdx.x, t = blockIdx.y * blockDim.y + threadIdx.y;
    weights += head * length * length, values += head * length * width;
    if (t < length) {
        float mixed = 0;
        int s = 0;
        do mixed += weights[t * length + s] * values[s * width + d];
        while (++s < length);
        out[(head * length + t) * width + d] = mixed;
    }
}

// --grid 46875 --block 128 a=random:2000x64 b=random:3000x64 out=fill:2000x3000:0 first=2000 second=3000 words=64
__global__ void hamming(const unsigned *a, const unsigned *b, int *out, int first, int second, int words) {
    long pair = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (pair >= (long)first * second) return;
    const unsigned *x = &a[pair / second * words], *y = &b[pair % second * words];
    int bits = 0;
    for (int w = 0; w < words; w++) bits += __popc(x[w] ^ y[w]);
    out[pair] = bits;
}

// --grid 63,63 --block 32,32 x=random:2001x333 out=fill:2001x2001:0 n=2001 features=333 gamma=0.01
__global__ void gaussian_gram(const float *x, float *out, int n, int features, float gamma) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
    auto at = [=](int row, int f) { return x[row * features + f]; };
    if (i < n && j < n) {
        float squares = 0;
        for (int f = 0; f < features; f++) squares += (at(i, f) - at(j, f)) * (at(i, f) - at(j, f));
        out[i * n + j] = expf(-gamma * squares);
    }
}

// --grid 8,256,32 --block 128 in=random:32x192x1024 filter=random:256x192 out=fill:32x256x1024:0 planes=192 filters=256 pixels=1024
__global__ void pointwise(const float *in, const float *filter, float *out, int planes, int filters, int pixels) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x, f = blockIdx.y, image = blockIdx.z;
    float sum = 0;
    for (int p = 0; p < planes; p++) sum = fmaf(filter[f * planes + p], in[(image * planes + p) * pixels + pixel], sum);
    out[(image * filters + f) * pixels + pixel] = sum;
}

// ---- One thread walks a whole row or column ----

// --grid 47 --block 128 a=random:6000x5000 x=random:5000 y=random:6000 rows=6000 columns=5000
__global__ void gemv_double(const double *a, const double *x, double *y, int rows, int columns) {
    int r = threadIdx.x + blockDim.x * blockIdx.x;
    if (r < rows)
        for (size_t c = 0; c < columns; c++) y[r] += a[r * (size_t)columns + c] * x[c];
}

// --grid 128 --block 256 x=random:32768x1024 gain=random:1024 shift=random:1024 y=fill:32768x1024:0 width=1024
__global__ void layer_norm(const float *x, const float *gain, const float *shift, float *y, int width) {
    int start = (blockIdx.x * blockDim.x + threadIdx.x) * width;
    float mean = 0, variance = 0;
    for (int i = 0; i < width; i++) mean += x[start + i];
    mean /= width;
    for (int i = 0; i < width; i++) variance += (x[start + i] - mean) * (x[start + i] - mean);
    float scale = rsqrtf(variance / width + 1e-5f);
    for (int i = 0; i < width; i++) y[start + i] = (x[start + i] - mean) * scale * gain[i] + shift[i];
}

// --grid 40 --block 128 in=random:5000x7001 out=fill:5000x7001:0 rows=5000 width=7001
__global__ void running_total(const int *in, int *out, int rows, int width) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row > rows - 1) return;
    unsigned total = 0;
    in += row * width, out += row * width;
    for (int left = width; left--;) *out++ = total += *in++;
}

// --grid 20 --block 512 a=random:6000x10000 where=fill:10000:0 rows=6000 columns=10000
__global__ void column_argmax(const float *a, int *where, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
    if (column >= columns) return;
    float top = a[column];
    for (int row = 1; row < rows; row++)
        if (a[row * columns + column] > top) top = a[row * columns + column], best = row;
    where[column] = best;
}

// --grid 32 --block 128 grid=random:4096x4096 n=4096
__global__ void sweep_down(double *grid, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    for (int y = 1; y != n; y++) grid[y * n + x] = 0.5 * grid[y * n + x] + 0.25 * grid[(y - 1) * n + x];
}

// --grid 32 --block 256 reward=random:8192x2048 out=fill:8192x2048:0 steps=2048 discount=0.9
__global__ void returns(const float *reward, float *out, int steps, float discount) {
    int episode = blockIdx.x * blockDim.x + threadIdx.x;
    float ahead = 0;
    for (int t = steps - 1; t >= 0; t--) {
        ahead = reward[episode * steps + t] + discount * ahead;
        out[episode * steps + t] = ahead;
    }
}

// --grid 64 --block 256 image=random:16384x8192 sums=fill:16384:0 width=8192
__global__ void row_checksum(const unsigned char *image, unsigned *sums, int width) {
    unsigned row = blockIdx.x * blockDim.x + threadIdx.x, hash = 5381;
    for (int x = 0; x < width; x++) hash = hash * 33 + image[row * width + x];
    sums[row] = hash;
}

// ---- The threads lie across the grain of memory ----

// --grid 313,438 --block 16,16 in=random:7000x5000 out=fill:5000x7000:0 height=7000 width=5000
__global__ void rotate(const double *in, double *out, int height, int width) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < width && y < height) out[x * height + (height - 1 - y)] = in[y * width + x];
}

// --grid 256,256 --block 32,32 in=random:8192x8192 out=fill:8192x8192:0 n=8192
__global__ void blur_by_rows(const unsigned short *in, unsigned short *out, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row == 0 || row == n - 1) return;
    out[row * n + column] = (in[(row - 1) * n + column] + 2 * in[row * n + column] + in[(row + 1) * n + column]) / 4;
}

// ---- The threads of a block work together ----

// --grid 312500 --block 128 in=random:39999991 out=fill:312500:0 n=39999991
__global__ void block_max(const double *in, double *out, int n) {
    __shared__ double best[128];
    unsigned t = threadIdx.x, i = blockIdx.x * 128 + t;
    best[t] = -1e300;
    if (i < n) best[t] = in[i];
    for (unsigned gap = 1; gap < 128; gap <<= 1) {
        __syncthreads();
        if (t % (2 * gap) == 0) best[t] = fmax(best[t], best[t + gap]);
    }
    if (!t) out[blockIdx.x] = best[0];
}

// --grid 47,63 --block 32,32 a=random:2000x1000 b=random:1000x1500 c=fill:2000x1500:0 m=2000 n=1500 depth=1000
__global__ void ragged_tiles(const float *a, const float *b, float *c, int m, int n, int depth) {
    __shared__ float from_a[32][32], from_b[32][32];
    int row = blockIdx.y * 32 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
    float sum = 0;
    for (int tile = 0; tile < (depth + 31) / 32; tile++) {
        int across = tile * 32 + threadIdx.x, down = tile * 32 + threadIdx.y;
        from_a[threadIdx.y][threadIdx.x] = row < m && across < depth ? a[row * depth + across] : 0;
        from_b[threadIdx.y][threadIdx.x] = column < n && down < depth ? b[down * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < 32; k++) sum += from_a[threadIdx.y][k] * from_b[k][threadIdx.x];
        __syncthreads();
    }
    if (row < m && column < n) c[row * n + column] = sum;
}

__device__ unsigned warp_total(unsigned value) {
    for (int mask = 16; mask > 0; mask >>= 1) value += __shfl_xor_sync(0xffffffff, value, mask);
    return value;
}

// --grid 131072 --block 512 in=random:67108864 total=fill:1:0
__global__ void count_bits(const unsigned *in, unsigned *total) {
    __shared__ unsigned of_warp[16];
    unsigned count = warp_total(__popc(in[blockIdx.x * blockDim.x + threadIdx.x]));
    if ((threadIdx.x & 31) == 0) of_warp[threadIdx.x >> 5] = count;
    __syncthreads();
    if (threadIdx.x < 32) {
        count = warp_total(threadIdx.x < 16 ? of_warp[threadIdx.x] : 0);
        if (threadIdx.x == 0) atomicAdd(total, count);
    }
}

// --grid 200000 --block 256 --shared 1040 in=random:51200004 out=fill:51200000:0
__global__ void halo_filter(const float *in, float *out) {
    extern __shared__ float window[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    window[threadIdx.x] = in[i];
    if (threadIdx.x < 4) window[blockDim.x + threadIdx.x] = in[i + blockDim.x];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 5; k++) sum += window[threadIdx.x + k];
    out[i] = sum * 0.2f;
}

// --grid 65536 --block 128 keys=random:8388608
__global__ void bitonic(int *keys) {
    __shared__ int sorted[128];
    int t = threadIdx.x;
    sorted[t] = keys[blockIdx.x * 128 + t];
    __syncthreads();
    for (int size = 2; size <= 128; size *= 2)
        for (int gap = size / 2; gap > 0; gap /= 2) {
            int partner = t ^ gap;
            if (partner > t && (sorted[t] > sorted[partner]) == ((t & size) == 0)) {
                int held = sorted[t];
                sorted[t] = sorted[partner], sorted[partner] = held;
            }
            __syncthreads();
        }
    keys[blockIdx.x * 128 + t] = sorted[t];
}
