// launch: 1 1 0
#include <vector>
namespace dev {
__device__ int scale(int x) { return x * 2; }
struct Params {
    int n;
};
} // namespace dev
namespace host {
struct Params {
    std::vector<int> v;
};
std::vector<int> scale;
} // namespace host
__global__ void k(const int *in, long long *out) {
    dev::Params p{in[2]};
    *out++ = (dev::scale(p.n));
}
