// fill float signal: rand(i) - 0.5f
#include <cuComplex.h>
#include <math_constants.h>
#define N 128
#define LOG_N 7
__global__ void fft(cuFloatComplex *signal) {
    __shared__ cuFloatComplex s[N];
    unsigned t = threadIdx.x;
    signal += blockIdx.x * N;
    s[__brev(t) >> (32 - LOG_N)] = signal[t];
    s[__brev(t + N / 2) >> (32 - LOG_N)] = signal[t + N / 2];
    for (int half = 1; half < N; half <<= 1) {
        __syncthreads();
        int k = t & (half - 1), i = ((t - k) << 1) + k;
        float sn, cs;
        sincosf(-CUDART_PI_F * k / half, &sn, &cs);
        cuFloatComplex u = s[i], v = cuCmulf(make_cuFloatComplex(cs, sn), s[i + half]);
        s[i] = cuCaddf(u, v);
        s[i + half] = cuCsubf(u, v);
    }
    __syncthreads();
    signal[t] = s[t];
    signal[t + N / 2] = cuConjf(s[t + N / 2]);
}
int main() { cuFloatComplex *signal; cudaMalloc(&signal, 3 * N * sizeof *signal); fft<<<3, N / 2>>>(signal); }
