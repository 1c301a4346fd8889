// launch: 1 1 0
#include <vector>
struct V {
    int v;
};
constexpr V operator+(V a, V b) { return {a.v + b.v}; }
std::vector<int> operator+(const std::vector<int> &a, const std::vector<int> &b) { return a; }
__global__ void k(const int *in, long long *out) { *out++ = ((V{1} + V{in[2]}).v); }
