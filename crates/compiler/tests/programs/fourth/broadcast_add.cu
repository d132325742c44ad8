// fill float a: rand(i)
// fill float b: rand(i + 800)
// fill float out: 0
#include <vector>
#include <cstdint>
#define MAX_VEC_SIZE 4
namespace needle { namespace cuda {
typedef float scalar_t;
struct CudaVec { uint32_t size; int32_t data[MAX_VEC_SIZE]; };
struct FastDiv {
  uint32_t d, m, s;
  FastDiv(uint32_t divisor) : d(divisor) { for (s = 0; (1U << s) < d; s++); m = ((uint64_t(1) << 32) * ((uint64_t(1) << s) - d)) / d + 1; }
  __device__ inline void divmod(uint32_t n, uint32_t& q, uint32_t& r) const { q = (__umulhi(n, m) + n) >> s; r = n - q * d; }
};
__device__ size_t locate(size_t gid, const CudaVec& shape, const CudaVec& strides) {
  size_t at = 0;
  for (int i = shape.size - 1; i >= 0; --i) { at += (gid % shape.data[i]) * strides.data[i]; gid /= shape.data[i]; }
  return at;
}
__global__ void AddKernel(const scalar_t* a, const scalar_t* b, scalar_t* out, size_t size, CudaVec shape, CudaVec strides, FastDiv inner) {
  size_t gid = blockIdx.x * blockDim.x + threadIdx.x;
  uint32_t row, col;
  inner.divmod(gid, row, col);
  if (gid < size) out[gid] = a[locate(gid, shape, strides)] + b[col] * row;
}
struct CudaDims { dim3 block, grid; };
CudaDims CudaOneDim(size_t size) { CudaDims dim; dim.block = dim3(64, 1, 1); dim.grid = dim3((size + 63) / 64, 1, 1); return dim; }
} }
int main() { using namespace needle::cuda; float *a, *b, *out; cudaMalloc(&a, 105 * 4); cudaMalloc(&b, 28); cudaMalloc(&out, 105 * 4);
  CudaDims dim = CudaOneDim(105);
  AddKernel<<<dim.grid, dim.block>>>(a, b, out, 105, CudaVec{3, {3, 5, 7}}, CudaVec{3, {1, 21, 3}}, FastDiv(7)); }
