// fill float gates: rand(i) * 6 - 3
// fill float cell: rand(i + 3000)
// fill float hidden: 0
#include <cuda.h>
#include <tuple>
namespace {
template <typename scalar_t> __device__ __forceinline__ scalar_t sigmoid(scalar_t z) { return 1.0 / (1.0 + exp(-z)); }
template <typename scalar_t> __device__ __forceinline__ scalar_t elu(scalar_t z, scalar_t alpha = 1.0) { return fmaxf(0.0, z) + fminf(0.0, alpha * (exp(z) - 1.0)); }
enum Gate { kInput, kForget, kCandidate, kOutput, kGates };
template <typename scalar_t>
__global__ void forward(const scalar_t* __restrict__ gates, scalar_t* __restrict__ cell, scalar_t* __restrict__ hidden, size_t state_size) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int index = blockIdx.y * state_size + column;
  const auto gate = [&](Gate g) -> const scalar_t& { return gates[(blockIdx.y * kGates + g) * state_size + column]; };
  if (column < state_size) {
    cell[index] = cell[index] * sigmoid(gate(kForget)) + elu(gate(kCandidate)) * sigmoid(gate(kInput));
    hidden[index] = tanh(cell[index]) * sigmoid(gate(kOutput));
  }
}
} // namespace
#define DISPATCH(type, ...) [&] { using scalar_t = type; return __VA_ARGS__(); }()
int main() { const auto batch = 3, state = 50; float *gates, *cell, *hidden;
  cudaMalloc(&gates, batch * state * 16); cudaMalloc(&cell, batch * state * 4); cudaMalloc(&hidden, batch * state * 4);
  const int threads = 32; const dim3 blocks((state + threads - 1) / threads, batch);
  DISPATCH(float, ([&] { forward<scalar_t><<<blocks, threads>>>(gates, cell, hidden, state); })); }
