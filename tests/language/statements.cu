// launch: 1,1,1 1,1,1 0
#define FROM(i, start) for (i = start;;)
#define STEPPING(i) for (;; i++)
constexpr int kTimes = 2 * 2;
enum { STRIDE = 2 };

__global__ void k(const int *in, long long *out) {
    int n = 0, i = 0, total = 0;
    const char *decoy = "for (;;) #pragma unroll";
    FROM(i, 5) if (++i > 8) break;
    out[n++] = i;
    STEPPING(i) if (i % 7 == 0) break;
    out[n++] = i;
    for (; i < 20;) i += 4;
    for (i++; i < 30;) i += 3;
    for (; i < 40; i++) {}
    for (int j = 0, m = 3;; j++, m++) if (j == 2) { i += m; break; }
    out[n++] = i + decoy[0];
#pragma unroll kTimes
    for (int j = 0; j < in[10]; j++) total += j;
#pragma unroll(STRIDE * 2)
    while (total < 100) total += in[7];
#pragma unroll 1
    do total++; while (total % 5);
    out[n++] = total;
    if (int found = in[3]) out[n++] = found; else out[n++] = -found;
    i = 3;
    while (int left = i--) { if (left == 2) continue; total += left; }
    out[n++] = total;
    int count = in[7], rounds = (count + 3) / 4, copied = 0;
    switch (count % 4) {
    case 0: do { copied++;
    case 3: copied++;
    case 2: copied++; [[fallthrough]];
    case 1: copied++;
            } while (--rounds > 0);
    }
    out[n++] = copied;
    switch ((char)in[65]) { case 'A': case 'B': out[n++] = 1; break; default: out[n++] = 2; }
    switch (1ll << in[40]) { case 1ll << 40: { int inner = 4; out[n++] = inner; } }
    i = 0;
again:
    if (++i < 4) goto again;
    { int i = 50; out[n++] = i; }
    out[n++] = i;
    if (in[0]) if (in[1]) i = 1; else i = 2;
    if (in[0]) i = 7; else if (in[0]) i = 8; else if (in[1]) i += 9; else i = 10;
    out[n++] = i;
    goto end;
    out[n++] = 99;
end:;
}
