// launch: 1 1 0
#include <vector>
constexpr int cdiv(int a, int b) { return (a + b - 1) / b; }
size_t cdiv(const std::vector<int> &v, int b) { return v.size() / b; }
__global__ void k(const int *in, long long *out) { *out++ = (cdiv(in[7], 2)); }
