// fill unsigned char weights: hash(i)
// fill signed char x: hash(i + 7000)
// fill float y: 0
#include <cstdint>
#include <cuda_fp16.h>
#define QK 32
#define WARP_SIZE 32
static_assert(QK % 8 == 0, "wrong block size");
typedef struct { int8_t scale; uint8_t flags : 4, shift : 4; uint8_t pad[2]; uint8_t qs[QK / 2]; } block_q4;
static __device__ __forceinline__ int dot4(const int a, const int b, int c) {
#if __CUDA_ARCH__ >= 610
    return __dp4a(a, b, c);
#else
    const int8_t * a8 = (const int8_t *) &a; const int8_t * b8 = (const int8_t *) &b;
    return c + a8[0]*b8[0] + a8[1]*b8[1] + a8[2]*b8[2] + a8[3]*b8[3];
#endif
}
template <int width = WARP_SIZE> static __device__ __forceinline__ float warp_sum(float x) {
#pragma unroll
    for (int offset = width/2; offset > 0; offset >>= 1) x += __shfl_xor_sync(0xffffffff, x, offset, width);
    return x;
}
static __global__ void mul_mat_vec(const void * __restrict__ weights, const int8_t * __restrict__ x, float * __restrict__ y) {
    const block_q4 * b = (const block_q4 *) weights + blockIdx.x * WARP_SIZE + threadIdx.x;
    const int * u = (const int *) (x + threadIdx.x * QK);
    int sumi = 0;
    for (int i = 0; i < QK / 8; ++i) {
        const int v = ((const int *) b->qs)[i];
        sumi = dot4((v >> 0) & 0x0F0F0F0F, u[2*i + 0], sumi);
        sumi = dot4((v >> 4) & 0x0F0F0F0F, u[2*i + 1], sumi);
    }
    const float sum = warp_sum(__half2float(__int2half_rn(b->scale)) * (sumi >> (b->shift & 3)) / 1024);
    if (threadIdx.x == 0) y[blockIdx.x] = sum;
}
int main() {
    void * weights; int8_t * x; float * y;
    cudaMalloc(&weights, 6 * WARP_SIZE * sizeof(block_q4)); cudaMalloc(&x, QK * WARP_SIZE); cudaMalloc(&y, 6 * 4);
    mul_mat_vec<<<6, WARP_SIZE, 0, nullptr>>>(weights, x, y);
}
