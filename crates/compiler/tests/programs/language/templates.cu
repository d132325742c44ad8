// fill int out: 0
#include <type_traits>
#include <utility>
#define PUT(...) *out++ = (__VA_ARGS__)
template <int N> struct Factorial { static constexpr int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { enum { value = 1 }; };
template <class T, class U = int> struct Kind { static const int id = 0; };
template <class T> struct Kind<T*> { static const int id = 1; };
template <class T> struct Kind<T, T> { static const int id = 2; };
template <class T, int N> struct Kind<T[N]> { static const int id = N; };
template <class T> constexpr T half_of = T(1) / 2 + 3;
template <class T> using Pointer = T*;
template <class T> __device__ int rank(T) { return 1; }
template <class T> __device__ int rank(T*) { return 2; }
template <> __device__ int rank<char>(char) { return 3; }
__device__ int rank(long long) { return 4; }
template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0> __device__ int sort(T) { return 10; }
template <class T, std::enable_if_t<!std::is_integral<T>::value, int> = 0> __device__ int sort(T) { return 20; }
template <class A, class B> __device__ auto add(A a, B b) -> decltype(a + b) { return a + b; }
template <int N> __device__ int power(int x) { if constexpr (N == 0) return 1; else return x * power<N - 1>(x); }
template <template <class> class Op, class T> __device__ T apply(T a, T b) { return Op<T>()(a, b); }
template <class T> struct Minus { __device__ T operator()(T a, T b) { return a - b; } };
template <class T> struct Box { T v; template <int S> __device__ T scaled() const { return v * S; } };
template <class T> __device__ T tripled(const Box<T>& box) { return box.template scaled<3>(); }
template <int (*F)(int)> __device__ int twice(int x) { return F(F(x)); }
__device__ int next(int x) { return x + 1; }
template <class... Ts> __device__ int total(Ts... values) { return (0 + ... + values) + 100 * sizeof...(Ts); }
__device__ int last() { return 0; }
template <class T, class... Rest> __device__ int last(T first, const Rest&... rest) { return sizeof...(rest) ? last(rest...) : first; }
template <int... Ns> __device__ int digits() { int n = 0; ((n = n * 10 + Ns), ...); return n; }
template <class F, class... Args> __device__ auto invoke(F&& f, Args&&... args) { return f(std::forward<Args>(args)...); }
__host__ __device__ constexpr int ceilLog2(int n) { int bits = 0; while ((1 << bits) < n) bits++; return bits; }
struct Table { int at[5]; constexpr Table() : at() { for (int i = 0; i < 5; i++) at[i] = i * i; } };
__constant__ Table squares;
constexpr int primes[] = {2, 3, 5, 7};
namespace outer::inner { constexpr int depth = 2; struct Tag {}; __device__ int found(Tag) { return 77; } }
namespace { __device__ int hidden = 5; }
namespace alias = outer::inner;
struct Scaler { int by; __device__ int run(int x) { auto f = [this](int y) { return y * by; }; auto g = [=] { return f(x) + by; }; return g(); } };
__global__ void templates(int* out, int one) {
  PUT(Factorial<5>::value); PUT(Kind<float>::id); PUT(Kind<float*>::id); PUT(Kind<char, char>::id); PUT(Kind<char[9]>::id);
  PUT(half_of<float> * 2); PUT(sizeof(Pointer<char>)); PUT(rank(1)); PUT(rank(out)); PUT(rank('a')); PUT(rank(1ll)); PUT(sort(1) + sort(1.0));
  PUT(add(one, 0.5) * 4); PUT(power<5>(one + 1)); PUT(apply<Minus>(7, one)); PUT(tripled(Box<int>{one})); PUT(tripled(Box<Box<int>>{{4}}.v)); PUT(twice<next>(one));
  PUT(total(one, 2, 'a')); PUT(total()); PUT(last(1, 2.0, 3 * one)); PUT(digits<4, 0, 7>());
  int sizes[ceilLog2(100)]; PUT(sizeof sizes / 4); PUT(squares.at[3 * one]); constexpr int p = primes[2]; PUT(p);
  PUT(alias::depth + hidden); PUT(found(alias::Tag{})); static_assert(std::is_same_v<decltype(1 + 1.f), float>);
  int count = 0;
  auto bump = [&count](int by = 2) { count += by; }; bump(); bump(one); PUT(count);
  auto counter = [n = count * 2]() mutable { return ++n; }; counter(); PUT(counter());
  auto generic = [](auto a, const auto& b) { return a * b; }; PUT(generic(1.5, 4) + generic(2, 3));
  auto frozen = [=] { return count; }; count = 50; PUT(frozen()); PUT([&] { return [&] { return count++; }(); }()); PUT(count);
  invoke([](int& a, int b) { a += b; }, count, 4); PUT(count); PUT(Scaler{3}.run(one));
}
int main() { int* out; cudaMalloc(&out, 48 * 4); templates<<<1, 1>>>(out, 1); }
