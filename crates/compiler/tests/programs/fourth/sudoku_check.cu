// fill unsigned char boards: (i % 81 / 9 * 3 + i % 81 / 27 + i % 9 + (hash(i) % 150 == 0)) % 9 + 1
// fill bool valid: 0
#include <stdbool.h>
#include <stdio.h>
#define N 9
#define n 3
__device__ void clearBitmap(bool *map, int size) { for (int i = 0; i < size; i++) map[i] = false; }
__device__ bool distinct(const unsigned char *board, int start, int inner, int outer) {
    bool seen[N];
    clearBitmap(seen, sizeof(seen) / sizeof(*seen));
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {
        int val = board[start + i * outer + j * inner];
        if (val != 0) { if (seen[val - 1]) return false; else seen[val - 1] = true; }
    }
    return true;
}
__global__
void check(unsigned char *boards, bool *valid) {
    const unsigned char *board = boards + blockIdx.x * N * N;
    int k = threadIdx.x;
    bool ok = threadIdx.y == 0 ? distinct(board, k * N, 1, n)
            : threadIdx.y == 1 ? distinct(board, k, N, n * N)
                               : distinct(board, k / n * n * N + k % n * n, 1, N);
    ok = __syncthreads_and(ok);
    if (!k && !threadIdx.y) valid[blockIdx.x] = ok;
}
int main() { unsigned char *boards; bool *valid; cudaMalloc(&boards, 12 * N * N); cudaMalloc(&valid, 12); check<<<12, dim3(N, 3)>>>(boards, valid); }
