// fill int out: 0
#include <cstddef>
#define PUT(...) *out++ = (__VA_ARGS__)
struct Padded { char c; double d; short s; };
struct alignas(32) Aligned { int x; };
struct Empty {};
struct Left : Empty { int l = 1; __device__ int who() const { return l; } };
struct Right { int r; __device__ Right(int r = 5) : r(r) {} __device__ int twice() { return 2 * r; } };
struct Both : Left, Right {
  int own[2] = {7, 8};
  __device__ Both(int a) : Right(a + 1) { l += a; }
  __device__ Both() : Both(100) { own[0] = 0; }
  __device__ int who() const { return Left::who() + 1000; }
};
struct Counted {
  int copies = 0;
  Counted() = default;
  __device__ Counted(const Counted& other) : copies(other.copies + 1) {}
  __device__ Counted& operator=(const Counted& other) { copies = other.copies + 10; return *this; }
};
struct Holder { int tag; Counted inner; };
__device__ int byValue(Counted c) { return c.copies; }
struct Number {
  int v;
  static const int base = 3;
  __device__ Number(int v) : v(v) {}
  __device__ explicit operator bool() const { return v != 0; }
  __device__ Number& operator++() { ++v; return *this; }
  __device__ Number operator++(int) { Number old = *this; v += 2; return old; }
  __device__ Number operator<<(int n) const { return v << n; }
  __device__ Number operator>>(int n) const { return v >> n; }
  __device__ int operator()(int a, int b = base) const { return v * a + b; }
  __device__ const Number* operator->() const { return this; }
  __device__ static int make() { return base; }
  __device__ friend bool operator==(Number a, Number b) { return a.v == b.v; }
};
struct Meters { float m; __device__ operator float() const { return m; } };
struct Tagged { int tag; union { int i; float f; struct { short low, high; }; }; };
struct Bits { unsigned a : 3, b : 7; int c : 5; unsigned : 0; bool d : 1; unsigned long long e : 40; };
struct Reference { int& to; __device__ void bump() const { to++; } };
struct Nested { struct Inner { int a, b; } inner[2]; int last; };
enum class Flag { X = 1, Y = 2 };
__device__ Flag operator|(Flag a, Flag b) { return Flag(int(a) | int(b)); }
__device__ int& pick(int& a, int& b, bool first) { return first ? a : b; }
__device__ int& grow(int& a) { return a += 2; }
__device__ int which(int) { return 1; }
__device__ int which(double) { return 2; }
__device__ int which(const char*) { return 3; }
__device__ int which(const Left&) { return 4; }
__device__ int which(int*) { return 5; }
__device__ int which(const int*) { return 6; }
__global__ void classes(int* out, int one) {
  PUT(sizeof(Padded)); PUT(offsetof(Padded, s)); PUT(alignof(Aligned)); PUT(sizeof(Empty)); PUT(sizeof(Both)); PUT(sizeof(float3)); PUT(alignof(double2));
  Both both(one), other; PUT(both.l); PUT(both.twice()); PUT(both.who()); PUT(other.r + other.own[0] + other.own[one]);
  Right* right = &both; PUT(right->r); PUT(static_cast<Both*>(right)->own[1]); Left sliced = both; PUT(sliced.who());
  Right rights[3] = {1, Right(2)}; PUT(rights[one].r + rights[2].r);
  Counted a, b = a; PUT(b.copies); PUT(byValue(b)); a = b; PUT(a.copies); PUT(byValue(Counted()));
  Holder holder{1, a}, copy = holder; PUT(copy.inner.copies); holder = copy; PUT(holder.inner.copies);
  Number n = one; PUT((++n).v); PUT((n++).v); PUT((n << 3 >> 1).v); PUT(n(2)); PUT(n->v); PUT(n ? 1 : 0); PUT(4 == n); PUT(Number::make() + n.base);
  Meters m{2.5f}; PUT(m * 2 + one); PUT(m > 2);
  Tagged t = {1, {0x30002 * one}}; PUT(t.low); PUT(t.high); t.f = 1; PUT(t.i);
  Bits bits = {9u * one, 100, -3}; PUT(bits.a); PUT(bits.c); bits.b += 30; PUT(bits.b); PUT(bits.c++); bits.d = 2; PUT(bits.d); PUT(sizeof bits);
  bits.e = -one; PUT(bits.e >> 20); PUT(bits.a - 2 < 0); PUT(*(int*)&bits & 0x7fff); PUT(bits.c = 17);
  int x = 1, y = 2; const Reference r{x}; r.bump(); PUT(x); pick(x, y, !one) = 9; PUT(y); grow(x)++; PUT(x); ++++x; (x = y) += 1; PUT(x); (one ? x : y) = 0; PUT(x);
  Nested nested = {1, 2, 3, 4, 5}, partly = {{{1}, {2, 3}}}; PUT(nested.inner[one].a + nested.last); PUT(partly.inner[0].b + partly.inner[1].b + partly.last);
  auto [first, second] = nested.inner[1]; auto& [p, q] = nested.inner[0]; q = 40; PUT(first + second + p + nested.inner[0].b);
  PUT(int(Flag::X | Flag::Y)); PUT(which('c')); PUT(which(1.f)); PUT(which("s")); PUT(which(both)); PUT(which(&x)); PUT(which((const int*)&x));
  int big[300] = {1, 2}; big[299 * one] += 4; PUT(big[one] + big[150 * one] + big[299]);
  struct Local { int a[300]; } s{}, u; s.a[200 * one] = 6; u = s; PUT(u.a[200 * one] + u.a[one]);
}
int main() { int* out; cudaMalloc(&out, 80 * 4); classes<<<1, 1>>>(out, 1); }
