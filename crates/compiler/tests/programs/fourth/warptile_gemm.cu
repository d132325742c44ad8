// fill float A: rand(i)
// fill float B: rand(i + 4000)
// fill float C: 0
#include <algorithm>
const int WARPSIZE = 32;
namespace wt {
template <const int BM, const int BN, const int BK>
__device__ void load(int N, int K, const float *A, const float *B, float (&As)[2][BK][BM], float (*Bs)[BK][BN], int stage) {
  for (uint i = threadIdx.x; i < BM * BK; i += blockDim.x) As[stage][i % BK][i / BK] = A[i / BK * K + i % BK];
  for (uint i = threadIdx.x * 2; i < BK * BN; i += blockDim.x * 2)
    *reinterpret_cast<float2 *>(&Bs[stage][i / BN][i % BN]) = *reinterpret_cast<const float2 *>(&B[i / BN * N + i % BN]);
}
}
template <const int BM, const int BN, const int BK, const int WM, const int TM, const int TN, const int NUM_THREADS = BM / WM * WARPSIZE>
__global__ void __launch_bounds__(NUM_THREADS) gemm(int N, int K, const float *A, const float *B, float *C) {
  static_assert((WM * BN) % (WARPSIZE * TM * TN) == 0 and BN % TN == 0);
  __shared__ float As[2][BK][BM];
  __shared__ alignas(8) float Bs[2][BK][BN];
  const uint warp = threadIdx.x / WARPSIZE, lane = threadIdx.x % WARPSIZE, row = warp * WM + lane / (BN / TN) * TM, col = lane % (BN / TN) * TN;
  float acc[TM * TN] = {0.0};
  wt::load<BM, BN, BK>(N, K, A, B, As, Bs, 0);
  for (int k = 0, stage = 0; k < K; k += BK, stage ^= 1) {
    __syncthreads();
    if (k + BK < K) wt::load(N, K, A + k + BK, B + (k + BK) * N, As, Bs, !stage);
    #pragma unroll (BK / 2)
    for (int d = 0; d < BK; ++d) for (int m = 0; m < TM; ++m) for (int n = 0; n < TN; ++n) acc[m * TN + n] += As[stage][d][row + m] * Bs[stage][d][col + n];
  }
  for (int i = 0; i < TM * TN; ++i) C[(row + i / TN) * N + col + i % TN] = acc[i];
}
int main() { float *A, *B, *C; cudaMalloc(&A, 32 * 24 * 4); cudaMalloc(&B, 24 * 16 * 4); cudaMalloc(&C, 32 * 16 * 4); gemm<32, 16, 8, 16, 2, 4><<<1, 64>>>(16, 24, A, B, C); }
