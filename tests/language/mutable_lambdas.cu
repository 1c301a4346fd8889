// launch: 1 1 0
__global__ void k(const int *in, long long *out) {
    int x = in[1];
    auto a = [x]() mutable { return x++; };
    a();
    auto b = a;
    a();
    *out++ = (a());
    *out++ = (b());
    int &r = x;
    auto c = [r] { return r; };
    auto d = [&r] { return r; };
    x = 9;
    *out++ = (c());
    *out++ = (d());
    auto e = [=] { return [=]() mutable { return ++x; }; }();
    *out++ = (e());
    *out++ = (e());
    *out++ = x;
    int m[2][2] = {{1, 2}, {3, 4}};
    auto f = [m]() mutable { return ++m[1][1]; };
    f();
    *out++ = (f());
    *out++ = m[1][1];
}
