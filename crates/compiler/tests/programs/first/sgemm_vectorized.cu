// fill float A: rand(i)
// fill float B: rand(i + 9000)
// fill float C: 1
#include <cassert>
#define OFFSET(row, col, ld) ((row) * (ld) + (col))
#define FLOAT4(pointer) (reinterpret_cast<float4*>(&(pointer))[0])
template <const int BM, const int BN, const int BK, const int TM, const int TN>
__global__ void sgemm(int M, int N, int K, float alpha, float *A, float *B, float beta, float *C) {
  const uint threadCol = threadIdx.x % (BN / TN), threadRow = threadIdx.x / (BN / TN);
  assert(BM * BN / (TM * TN) == blockDim.x);
  __shared__ __align__(16) float As[BK][BM], Bs[BK * BN];
  A += blockIdx.y * BM * K; B += blockIdx.x * BN; C += OFFSET(blockIdx.y * BM, blockIdx.x * BN, N);
  const uint rowA = threadIdx.x / (BK / 4), colA = threadIdx.x % (BK / 4), rowB = threadIdx.x / (BN / 4), colB = threadIdx.x % (BN / 4);
  float results[TM][TN] = {{0.0}};
  __align__(16) float regM[TM], regN[TN];
  for (uint bk = 0; bk < K; bk += BK, A += BK, B += BK * N) {
    float4 tmp = FLOAT4(A[OFFSET(rowA, colA * 4, K)]);
    As[colA * 4 + 0][rowA] = tmp.x; As[colA * 4 + 1][rowA] = tmp.y; As[colA * 4 + 2][rowA] = tmp.z; As[colA * 4 + 3][rowA] = tmp.w;
    FLOAT4(Bs[rowB * BN + colB * 4]) = FLOAT4(B[rowB * N + colB * 4]);
    __syncthreads();
#pragma unroll
    for (uint k = 0; k < BK; ++k) {
      FLOAT4(regM[0]) = FLOAT4(As[k][threadRow * TM]);
      FLOAT4(regN[0]) = FLOAT4(Bs[k * BN + threadCol * TN]);
      for (uint m = 0; m < TM; ++m) for (uint n = 0; n < TN; ++n) results[m][n] += regM[m] * regN[n];
    }
    __syncthreads();
  }
  for (uint m = 0; m < TM; m += 1) {
    float4 &c = FLOAT4(C[(threadRow * TM + m) * N + threadCol * TN]);
    c = make_float4(alpha * results[m][0] + beta * c.x, alpha * results[m][1] + beta * c.y, alpha * results[m][2] + beta * c.z, alpha * results[m][3] + beta * c.w);
  }
}
void run(int M, int N, int K, float *A, float *B, float *C) {
  const uint BM = 32, BN = 32, BK = 8, TM = 4, TN = 4;
  dim3 gridDim((N + BN - 1) / BN, (M + BM - 1) / BM);
  dim3 blockDim((BM * BN) / (TM * TN));
  sgemm<BM, BN, BK, TM, TN><<<gridDim, blockDim>>>(M, N, K, 0.5f, A, B, 2.0f, C);
}
int main() { float *A, *B, *C; cudaMalloc(&A, 64 * 32 * 4); cudaMalloc(&B, 32 * 64 * 4); cudaMalloc(&C, 64 * 64 * 4); run(64, 64, 32, A, B, C); }
