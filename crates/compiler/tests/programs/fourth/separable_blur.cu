// fill float src: rand(i)
// fill float dst: 0
#include <assert.h>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#define KERNEL_RADIUS 3
#define KERNEL_LENGTH (2 * KERNEL_RADIUS + 1)
#define ROWS_BLOCKDIM_X 16
#define ROWS_BLOCKDIM_Y 4
#define ROWS_RESULT_STEPS 2
#define ROWS_HALO_STEPS 1
__constant__ float c_Kernel[KERNEL_LENGTH] = {1.f / 64, 6.f / 64, 15.f / 64, 20.f / 64, 15.f / 64, 6.f / 64, 1.f / 64};
template <int i> __device__ float taps(const float *centre) { return centre[KERNEL_RADIUS - i] * c_Kernel[i] + taps<i - 1>(centre); }
template <> __device__ float taps<-1>(const float *) { return 0; }
__global__ void rows(float *dst, float *src, int imageW, int pitch) {
  cg::thread_block cta = cg::this_thread_block();
  __shared__ float s_Data[ROWS_BLOCKDIM_Y][(ROWS_RESULT_STEPS + 2 * ROWS_HALO_STEPS) * ROWS_BLOCKDIM_X];
  const int baseX = (blockIdx.x * ROWS_RESULT_STEPS - ROWS_HALO_STEPS) * ROWS_BLOCKDIM_X + threadIdx.x, baseY = blockIdx.y * ROWS_BLOCKDIM_Y + threadIdx.y;
  src += baseY * pitch + baseX; dst += baseY * pitch + baseX;
#pragma unroll

  for (int i = 0; i < ROWS_RESULT_STEPS + 2 * ROWS_HALO_STEPS; i++)
    s_Data[threadIdx.y][threadIdx.x + i * ROWS_BLOCKDIM_X] = (baseX >= -i * ROWS_BLOCKDIM_X && imageW - baseX > i * ROWS_BLOCKDIM_X) ? src[i * ROWS_BLOCKDIM_X] : 0;
  cg::sync(cta);
#pragma unroll
  for (int i = ROWS_HALO_STEPS; i < ROWS_HALO_STEPS + ROWS_RESULT_STEPS; i++)
    dst[i * ROWS_BLOCKDIM_X] = taps<2 * KERNEL_RADIUS>(&s_Data[threadIdx.y][threadIdx.x + i * ROWS_BLOCKDIM_X]);
}
extern "C" void blurRows(float *dst, float *src, int imageW, int imageH) {
  assert(imageW % (ROWS_RESULT_STEPS * ROWS_BLOCKDIM_X) == 0);
  dim3 blocks(imageW / (ROWS_RESULT_STEPS * ROWS_BLOCKDIM_X), imageH / ROWS_BLOCKDIM_Y);
  dim3 threads(ROWS_BLOCKDIM_X, ROWS_BLOCKDIM_Y);
  rows<<<blocks, threads>>>(dst, src, imageW, imageW);
}
int main() { float *src, *dst; cudaMalloc(&src, 64 * 8 * 4); cudaMalloc(&dst, 64 * 8 * 4); blurRows(dst, src, 64, 8); }
