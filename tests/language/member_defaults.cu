// launch: 1 1 0
struct In {
    int a = 1;
    int b = a + 1;
    In *me = this;
};
struct Out {
    int z;
    In i{z + 4};
    In j = {i.b, z};
    int c = i.b + z;
    In arr[3] = {{z}};
};
__global__ void k(const int *in, long long *out) {
    Out o{in[2]};
    *out++ = o.i.b;
    *out++ = o.j.a;
    *out++ = o.j.b;
    *out++ = o.c;
    *out++ = (o.i.me == &o.i);
    *out++ = (o.arr[2].me == &o.arr[2]);
    *out++ = o.arr[0].b;
    Out p{};
    *out++ = p.c;
    *out++ = p.arr[1].b;
}
