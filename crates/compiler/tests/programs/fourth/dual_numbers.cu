// fill double x: 0.5 + rand(i)
#include <cmath>
template <class T> struct Dual { T value, slope; };
template <class T> __device__ Dual<T> operator+(Dual<T> a, Dual<T> b) { return {a.value + b.value, a.slope + b.slope}; }
template <class T> __device__ Dual<T> operator*(Dual<T> a, Dual<T> b) { return {a.value * b.value, a.slope * b.value + a.value * b.slope}; }
template <class T, class S> __device__ Dual<T> operator-(Dual<T> a, S b) { return {a.value - T(b), a.slope}; }
template <class T> __device__ Dual<T> exp(Dual<T> a) { const T e = exp(a.value); return {e, e * a.slope}; }
template <class T> __device__ Dual<T> tanh(const Dual<T>& a) { using std::tanh; const auto t = tanh(a.value); return {t, (1 - t * t) * a.slope}; }
template <class F> __device__ double newton(F f, double x, int most = 20, double tolerance = 1e-13) {
  for (int i = 0; i < most; ++i) {
    const auto [y, dy] = f(Dual<double>{x, 1});
    if (abs(y) < tolerance) break;
    x -= y / dy;
  }
  return x;
}
__global__ void roots(double* x) { const double target = 1 + threadIdx.x / 8.; x[threadIdx.x] = newton([target](auto v) { return v * exp(v) + tanh(v) - target; }, x[threadIdx.x]); }
int main() { double* x; cudaMalloc(&x, 32 * sizeof(double)); roots<<<1, 32>>>(x); }
