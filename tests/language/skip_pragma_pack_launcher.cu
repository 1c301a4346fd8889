// launch: 1 1 0
__global__ void e() {}
void run() {
    e<<<1, 1>>>();
#pragma pack(push, 2)
}
struct R {
    char c;
    int a;
};
#pragma pack(pop)
__global__ void k(const int *in, long long *out) { *out++ = (sizeof(R)); }
