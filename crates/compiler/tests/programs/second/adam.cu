// fill float params: rand(i)
// fill float grads: rand(i + 2000) - 0.5f
// fill float m: 0.1f * rand(i + 4000)
// fill float v: 0.01f * rand(i + 6000)
#include <cmath>
#include <limits>
typedef enum { MODE_L2 = 0, MODE_DECOUPLED = 1 } adamMode_t;
__device__ inline float lerp(float start, float end, float weight) { return fma(weight, end, fma(-weight, start, start)); }
template <typename T> struct Accumulate { typedef T type; };
template <> struct Accumulate<float> { typedef double type; };
template <typename T>
__global__ void adam(T* params, const T* grads, T* m, T* v, long n, float lr, float beta1, float beta2, int t, adamMode_t mode, float decay) {
   using acc_t = typename Accumulate<T>::type;
   const long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
   if (i >= n) return;
   T g = grads[i];
   if (!isfinite(g) || std::abs(g) < std::numeric_limits<T>::epsilon()) return;
   if (mode == MODE_L2) g += decay * params[i];
   m[i] = lerp(g, m[i], beta1);
   v[i] = lerp(g * g, v[i], beta2);
   acc_t update = m[i] / (1 - std::pow(beta1, t)) / (std::sqrt(v[i] / (1.f - powf(beta2, t))) + 1e-8);
   params[i] -= lr * (update + (mode ? decay * params[i] : 0));
}
int main() {
   const long n = 500; float *params, *grads, *m, *v;
   cudaMalloc(&params, n * 4); cudaMalloc(&grads, n * 4); cudaMalloc(&m, n * 4); cudaMalloc(&v, n * 4);
   adam<<<(n + 255) / 256, 256>>>(params, grads, m, v, n, 1e-2f, .9f, .999f, 10, MODE_DECOUPLED, 0.01f);
}
