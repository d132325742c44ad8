// fill double points: rand(i) * 10
// fill double centres: rand(i + 999) * 10
// fill double sums: 0
// fill int counts: 0
#include <float.h>
#include <chrono>
#include <iostream>
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
#else
__device__ double atomicAdd(double* address, double val) {
    unsigned long long int* bits = (unsigned long long int*)address;
    unsigned long long int old = *bits, assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __double_as_longlong(val + __longlong_as_double(assumed)));
    } while (assumed != old);
    return __longlong_as_double(old);
}
#endif
template <int D> __device__ double distance(const double (&a)[D], const double* b) {
    double sum = 0;
    for (int d = 0; d != D; ++d) sum += pow(a[d] - b[d], 2);
    return sqrt(sum);
}
__global__ void assign(const double (*points)[3], const double* centres, double* sums, int* counts, int n, int k) {
    extern __shared__ double cache[];
    for (auto i = threadIdx.x; i < k * 3; i += blockDim.x) cache[i] = centres[i];
    __syncthreads();
    const auto index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= n) return;
    double best = DBL_MAX; int which = -1;
    for (int c = 0; c < k; c++)
        if (auto d = distance(points[index], &cache[c * 3]); d < best) best = d, which = c;
    for (int d : {0, 1, 2}) atomicAdd(&sums[which * 3 + d], points[index][d]);
    atomicAdd(counts + which, 1);
}
int main() {
    const int n = 300, k = 5;
    double (*points)[3], *centres, *sums; int* counts;
    cudaMalloc(&points, n * 24); cudaMalloc(&centres, k * 24); cudaMalloc(&sums, k * 24); cudaMalloc(&counts, k * 4);
    const auto start = std::chrono::high_resolution_clock::now();
    assign<<<(n + 127) / 128, 128, k * 3 * sizeof(double)>>>(points, centres, sums, counts, n, k);
    std::chrono::duration<double> took = std::chrono::high_resolution_clock::now() - start;
    std::cerr << took.count() << '\n';
}
