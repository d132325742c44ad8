// fill float x: rand(i) * 2
// fill float y: rand(i + 500)
#include <type_traits>
#include <cstddef>
namespace algo { namespace detail {
template <typename T> struct Axpy { T a; __host__ __device__ Axpy(T a_) : a(a_) {} __device__ T operator()(const T& x, const T& y) const { return a * x + y; } };
struct Relu { template <typename T> __device__ T operator()(T v) const { return v > T(1) ? v : T{}; } };
template <typename F, typename G> struct Then {
  F f; G g;
  template <typename... Args> __device__ auto operator()(Args... args) const { return g(f(args...)); }
};
}
template <typename T, typename Op, typename = typename std::enable_if<std::is_floating_point<T>::value>::type>
__global__ void transform(const T* __restrict__ x, T* y, std::size_t n, Op op) {
  for (std::size_t i = blockIdx.x * std::size_t(blockDim.x) + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] = op(x[i], y[i]);
}
}
int main() {
  using namespace algo::detail;
  float *x, *y;
  cudaMalloc(&x, 4000); cudaMalloc(&y, 4000);
  algo::transform<<<2, 64>>>(x, y, 1000, Then<Axpy<float>, Relu>{Axpy<float>(0.75f), Relu{}});
}
