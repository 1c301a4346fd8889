// launch: 1 8 0
#include <cuComplex.h>

__global__ void k(const int *in, long long *out) {
    int n = in[threadIdx.x];
    cuFloatComplex a = make_cuFloatComplex(3 * n, 4 * n), b = make_cuComplex(2, -2);
    cuDoubleComplex c = cuCfma(cuComplexFloatToDouble(a), make_cuDoubleComplex(0, 1), cuConj(cuComplexFloatToDouble(b)));
    cuComplex product = cuCmulf(a, b), quotient = cuCdivf(cuCsubf(cuCaddf(product, b), b), b);
    float parts[8] = {cuCabsf(a), cuCrealf(product), cuCimagf(product), quotient.x, quotient.y, (float)cuCreal(c), (float)cuCimag(c),
                      cuComplexDoubleToFloat(cuCdiv(c, make_cuDoubleComplex(0, 0.5))).x};
    for (int i = 0; i < 8; i++) out[8 * threadIdx.x + i] = llrintf(parts[i]);
}
