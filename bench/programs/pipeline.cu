// The stages of an image pipeline, each with one thread for a grey pixel.

extern "C" __global__ void to_floats(float *out, const unsigned char *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    out[y * width + x] = in[y * width + x] / 255.0f;
}

extern "C" __global__ void expose(float *image, float gain, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    image[y * width + x] *= gain;
}

// Reinhard's curve, which takes `white` to one.
extern "C" __global__ void tone_map(float *out, const float *in, float white, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float value = in[y * width + x];
    out[y * width + x] = value * (1 + value / (white * white)) / (1 + value);
}

// An unsharp mask over 3 x 3 pixels. The edges are repeated.
extern "C" __global__ void sharpen(float *out, const float *in, float amount, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            int row = min(max(y + dy, 0), height - 1);
            int column = min(max(x + dx, 0), width - 1);
            sum += in[row * width + column];
        }
    }
    float centre = in[y * width + x];
    out[y * width + x] = centre + amount * (centre - sum / 9);
}

extern "C" __global__ void add_contrast(float *image, float contrast, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    image[y * width + x] = (image[y * width + x] - 0.5f) * contrast + 0.5f;
}

extern "C" __global__ void to_bytes(unsigned char *out, const float *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float clamped = fminf(fmaxf(in[y * width + x], 0.0f), 1.0f);
    out[y * width + x] = (unsigned char)(clamped * 255 + 0.5f);
}
