// fill int A: 3 * i + hash(i) % 3
// fill int B: 2 * i + hash(i + 1000) % 2
// fill int C: 0
#include <stdio.h>
#define cdiv(a, b) (((a) + (b) - 1) / (b))
__host__ __device__ void merge_sequential(int *A, int m, int *B, int n, int *C) {
    int i = 0, j = 0, k = 0;
    while ((i < m) && (j < n)) C[k++] = A[i] <= B[j] ? A[i++] : B[j++];
    if (i == m) { while (j < n) C[k++] = B[j++]; } else { for (; i < m;) *(C + k++) = *(A + i++); }
}
__device__ int co_rank(int k, int *A, int m, int *B, int n) {
    int i = k < m ? k : m, j = k - i, i_low = 0 > (k - n) ? 0 : k - n, j_low = 0 > (k - m) ? 0 : k - m, delta;
    bool active = true;
    while (active) {
        if (i > 0 && j < n && A[i - 1] > B[j]) { delta = ((i - i_low + 1) >> 1); j_low = j; j = j + delta; i = i - delta; }
        else if (j > 0 && i < m && B[j - 1] >= A[i]) { delta = ((j - j_low + 1) >> 1); i_low = i; i = i + delta; j = j - delta; }
        else active = false;
    }
    return i;
}
__global__ void merge(int *A, int m, int *B, int n, int *C) {
    int tid = blockIdx.x * blockDim.x + threadIdx.x;
    int each = ceil((m + n) / (double)(blockDim.x * gridDim.x));
    int k_curr = min(tid * each, m + n), k_next = min((tid + 1) * each, m + n);
    int i_curr = co_rank(k_curr, A, m, B, n), i_next = co_rank(k_next, A, m, B, n);
    merge_sequential(&A[i_curr], i_next - i_curr, &B[k_curr - i_curr], (k_next - i_next) - (k_curr - i_curr), &C[k_curr]);
}
int M = 300, N = 411;
int *d_A, *d_B, *d_C;
void setup() { cudaMalloc(&d_A, M * sizeof(int)); cudaMalloc(&d_B, N * sizeof(int)); cudaMalloc(&d_C, (M + N) * sizeof(int)); }
int main() { setup(); merge<<<cdiv(M + N, 64 * 6), 64>>>(d_A, M, d_B, N, d_C); }
