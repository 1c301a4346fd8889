// launch: 1,1,1 1,1,1 0
// In the loop, NVRTC's own __vibmax_s16x2 would set both flags every time on sm_90.
__global__ void k(const int *in, long long *out) {
    out[0] = __vimax3_s32(-in[3], in[2], in[1]);
    out[1] = __viaddmin_s16x2_relu(0x7fff0000 + in[5], 0x00010002, 0x00090009);
    bool is_first;
    out[2] = __vibmin_u32(in[4], -in[1], &is_first);
    out[3] = is_first;

    unsigned best = in[0];
    int high_at = -1, low_at = -1;
#pragma unroll 1
    for (int i = 0; i < in[20]; i++) {
        bool keeps_high, keeps_low;
        best = __vibmax_s16x2(best, in[i] % 7 << 16 | in[i] % 12, &keeps_high, &keeps_low);
        if (!keeps_high) high_at = i;
        if (!keeps_low) low_at = i;
    }
    out[4] = best;
    out[5] = high_at;
    out[6] = low_at;
}
