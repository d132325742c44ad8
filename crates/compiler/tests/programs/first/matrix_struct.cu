// fill float A.elements: rand(i)
// fill float B.elements: rand(i + 5000)
// fill float C.elements: 0
#include <stdio.h>
#include <stdlib.h>
#define BLOCK_SIZE 8

typedef struct { int width; int height; int stride; float* elements; } Matrix;

__device__ float GetElement(const Matrix A, int row, int col) { return A.elements[row * A.stride + col]; }
__device__ void SetElement(Matrix A, int row, int col, float value) { A.elements[row * A.stride + col] = value; }
__device__ Matrix Tile(Matrix A, int row, int col) {
    Matrix sub;
    sub.width = sub.height = BLOCK_SIZE;
    sub.stride = A.stride;
    sub.elements = &A.elements[A.stride * BLOCK_SIZE * row + BLOCK_SIZE * col];
    return sub;
}
__global__ void Product(const Matrix, const Matrix, Matrix);

int main(void) {
    Matrix A, B, C;
    A.width = A.stride = 24; A.height = 16;
    B.width = B.stride = 32; B.height = A.width;
    C.width = C.stride = B.width; C.height = A.height;
    size_t size = A.width * A.height * sizeof(float);
    cudaMalloc(&A.elements, size);
    size = B.width * B.height * sizeof(float);
    cudaMalloc(&B.elements, size);
    cudaMalloc(&C.elements, C.width * C.height * sizeof(float));
    dim3 dimBlock(BLOCK_SIZE, BLOCK_SIZE);
    dim3 dimGrid(B.width / dimBlock.x, A.height / dimBlock.y);
    Product<<<dimGrid, dimBlock>>>(A, B, C);
    return 0;
}

__global__ void Product(Matrix A, Matrix B, Matrix C) {
    Matrix out = Tile(C, blockIdx.y, blockIdx.x);
    float total = 0;
    int row = threadIdx.y, col = threadIdx.x;
    for (int m = 0; m < (A.width / BLOCK_SIZE); ++m) {
        Matrix a = Tile(A, blockIdx.y, m), b = Tile(B, m, blockIdx.x);
        __shared__ float As[BLOCK_SIZE][BLOCK_SIZE];
        __shared__ float Bs[BLOCK_SIZE][BLOCK_SIZE];
        As[row][col] = GetElement(a, row, col);
        Bs[row][col] = GetElement(b, row, col);
        __syncthreads();
        for (int e = 0; e < BLOCK_SIZE; ++e) total += As[row][e] * Bs[e][col];
        __syncthreads();
    }
    SetElement(out, row, col, total);
}
