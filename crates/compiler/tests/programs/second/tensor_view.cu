// fill float in: rand(i)
// fill float out: 0
#include <array>
#include <cstdio>
template <typename T, int Rank> class View {
 public:
  using value_type = T;
  __host__ __device__ View(T* data, const int* strides) : data_(data), strides_(strides) {}
  __device__ View<T, Rank - 1> operator[](int i) const { return View<T, Rank - 1>(data_ + i * strides_[0], strides_ + 1); }
 private:
  T* data_;
  const int* strides_;
};
template <typename T> class View<T, 1> {
 public:
  __host__ __device__ View(T* data, const int* strides) : data_(data), stride_(*strides) {}
  __device__ T& operator[](int i) const { return data_[i * stride_]; }
 private:
  T* data_;
  int stride_;
};
template <int N> struct Unroll { template <class F> static __device__ void run(F&& f) { Unroll<N - 1>::run(f); f(N - 1); } };
template <> struct Unroll<0> { template <class F> static __device__ void run(F&&) {} };
struct Shape { int sizes[3]; int strides[3]; };
__global__ void pool(const float* in, float* out, const Shape shape) {
  View<const float, 3> source(in, shape.strides);
  const int c = blockIdx.x, y = threadIdx.y, x = threadIdx.x;
  decltype(source)::value_type first = source[c][2 * y][2 * x];
  float best = first;
  Unroll<4>::run([&best, source, c, y, x](int k) { best = fmax(best, source[c][2 * y + k / 2][2 * x + k % 2]); });
  out[(c * shape.sizes[1] / 2 + y) * (shape.sizes[2] / 2) + x] = best;
}
int main() {
  Shape shape = {{3, 8, 12}, {96, 12, 1}};
  float *in, *out;
  cudaMalloc(&in, 288 * sizeof(float)); cudaMalloc(&out, 72 * sizeof(float));
  pool<<<shape.sizes[0], {6, 4}>>>(in, out, shape);
}
