// fill float Q: rand(i) - 0.5f
// fill float K: rand(i + 3000) - 0.5f
// fill float V: rand(i + 6000)
// fill float O: 0
#include <cuda.h>
#include <cuda_runtime.h>
#include <cmath>
template <const int Bc, const int d>
__global__ void __launch_bounds__(Bc) forward(const float* Q, const float* K, const float* V, const int N, const float scale, float* O) {
    int tx = threadIdx.x, offset = blockIdx.y * N * d;
    extern __shared__ float sram[];
    float* Kj = sram; float* Vj = &sram[Bc * d];
    float q[d], acc[d] = {0.0f}, m = -INFINITY, l = 0.f;
    const int row = blockIdx.x * Bc + tx;
    #pragma unroll
    for (int x = 0; x < d; x++) q[x] = Q[offset + row * d + x];
    for (int j = 0; j < N / Bc; j++) {
        for (int x = 0; x < d; x++) { Kj[(tx * d) + x] = K[offset + (Bc * d * j) + (tx * d) + x]; Vj[(tx * d) + x] = V[offset + (Bc * d * j) + (tx * d) + x]; }
        __syncthreads();
        for (int y = 0; y < Bc; y++) {
            if (j * Bc + y > row) continue;
            float s = 0;
            for (int x = 0; x < d; x++) s += q[x] * Kj[y * d + x];
            s *= scale;
            float m_new = max(m, s), keep = __expf(m - m_new), p = __expf(s - m_new);
            l = l * keep + p;
            for (int x = 0; x < d; x++) acc[x] = fmaf(p, Vj[y * d + x], acc[x] * keep);
            m = m_new;
        }
        __syncthreads();
    }
    for (int x = 0; x < d; x++) O[offset + row * d + x] = acc[x] / l;
}
int main() {
    constexpr int N = 64, d = 8, heads = 2, Bc = 32;
    float *Q, *K, *V, *O; size_t bytes = sizeof(float) * N * d * heads;
    cudaMalloc(&Q, bytes); cudaMalloc(&K, bytes); cudaMalloc(&V, bytes); cudaMalloc(&O, bytes);
    forward<Bc, d><<<dim3(N / Bc, heads), Bc, 2 * Bc * d * sizeof(float)>>>(Q, K, V, N, 1.0 / sqrt(d), O);
}
