// launch: 1,1,1 1,1,1 0
struct Vec {
    float x, y;
    __device__ Vec() : x(1), y(2) {}
    __device__ Vec(float s) : Vec(s, s) {}
    __device__ Vec(float x, float y) : x(x), y(y) {}
    __device__ Vec operator+(const Vec &o) const { return {x + o.x, y + o.y}; }
    __device__ Vec &operator*=(float s) { x *= s, y *= s; return *this; }
    __device__ float &operator[](int i) { return i ? y : x; }
    __device__ float operator()(int a, int b = 2) const { return a * x + b * y; }
    __device__ explicit operator int() const { return x + y; }
    __device__ static int dimensions() { return 2; }
    static constexpr int kSize = 8;
};
struct Stack {
    int items[4] = {9}, *top;
    __device__ Stack() : top(items) {}
    __device__ void push(int v) { *top++ = v; }
};
struct Counted {
    int copies;
    __device__ Counted() : copies() {}
    __device__ Counted(const Counted &o) : copies(o.copies + 1) {}
    __device__ Counted &operator=(const Counted &o) { copies = o.copies + 10; return *this; }
};
template <class T, int N> struct Ring {
    T slots[N];
    int at = N - 1;
    mutable int reads;
    __device__ Ring() : slots{}, reads(0) {}
    __device__ Ring(T first, T second) : slots{first, second}, at(1), reads(0) {}
    template <int Back> __device__ T peek() const { return reads++, slots[(at + N - Back) % N]; }
    __device__ T oldest() const { return peek<N - 1>(); }
};
struct Holder { Ring<int, 3> ring; Counted counted; Vec corners[2]; int twice = 2 * ring.at; };
struct Alias { int &target; const int step; };
template <class T> __device__ const T &larger(const T &a, const T &b) { return a < b ? b : a; }
__device__ int change_then_read(int &target, const int &copy) { return target = 50, copy; }
template <class... Ts> __device__ int add_all(Ts... values) { return (values + ... + sizeof...(Ts)); }

__global__ void k(const int *in, long long *out) {
    int n = 0, i = in[3];
    Vec a, b(in[3], 4), c = 5.0f, list[3] = {{1, 2}, 3.0f};
    (a *= 2)[1] += 1;
    out[n++] = int(a + b + c), out[n++] = b(1) + b(1, 1), out[n++] = a.dimensions() + Vec::kSize + b.kSize;
    out[n++] = list[0].y + 10 * list[1].x + 100 * list[2].y;
    Stack stack;
    stack.push(4), stack.push(5);
    out[n++] = stack.items[1] * 10 + (stack.top - stack.items);
    Holder holder, copy = holder, assigned;
    out[n++] = holder.ring.at + 10 * holder.twice + 100 * holder.corners[1].y, out[n++] = copy.counted.copies;
    assigned.counted = copy.counted;
    out[n++] = assigned.counted.copies;
    Ring<float, 4> rings[2] = {{1.5f, 2.5f}};
    out[n++] = rings[0].peek<1>() * 2 + rings[1].oldest(), out[n++] = rings[0].reads + rings[1].at;
    Alias alias = {i, 4};
    alias.target += alias.step;
    int &same = i;
    const int &made = i + 1;
    same++;
    out[n++] = i * 10 + made, out[n++] = larger(i, 3) + larger<float>(2.5f, in[1]);
    out[n++] = change_then_read(i, (int)i), out[n++] = (i = 1, change_then_read(i, i));
    float real = in[1];
    out[n++] = reinterpret_cast<int &>(real);
    (unsigned &)real = 0x40000000;
    out[n++] = real, out[n++] = add_all(1, in[2], 3) + int() + float{};
}
