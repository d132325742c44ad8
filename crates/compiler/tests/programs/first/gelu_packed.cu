// fill __half inp: rand(i) * 6 - 3
// fill __half out: 0
#include <cuda_fp16.h>
#include <cstring>
#define CEIL_DIV(M, N) (((M) + (N)-1) / (N))
#define SCALING sqrtf(2.0f / M_PI)
typedef half floatX;
template<class Element>
struct alignas(16) Packed128 {
    Packed128() = default;
    __device__ explicit Packed128(int4 bits) {
        static_assert(sizeof(bits) == sizeof(payload), "Size mismatch.");
        memcpy(&payload, &bits, sizeof(bits));
    }
    __device__ Element& operator[](int index) { return payload[index]; }
    __device__ const Element& operator[](int index) const { return payload[index]; }
    __device__ int4 get_bits() const { int4 bits; memcpy(&bits, &payload, sizeof(bits)); return bits; }
    static constexpr const size_t size = sizeof(int4) / sizeof(Element);
    Element payload[size];
};
template<class E> __device__ Packed128<E> load128(const E* address) { return Packed128<E>{__ldcs(reinterpret_cast<const int4*>(address))}; }
template<class E> __device__ void store128(E* target, Packed128<E> value) { *reinterpret_cast<int4*>(target) = value.get_bits(); }
typedef Packed128<floatX> x128;

__global__ void gelu(floatX* out, const floatX* inp) {
    int idx = (blockIdx.x * blockDim.x + threadIdx.x) * x128::size;
    x128 result, given = load128(inp + idx);
    for (int k = 0; k < given.size; ++k) {
        float xi = (float)given[k];
        result[k] = (floatX)(0.5f * xi * (1.0f + tanhf(SCALING * (xi + 0.044715f * xi * xi * xi))));
    }
    store128(out + idx, result);
}
int main() {
    int N = 2048; const int block = 128;
    floatX *d_out, *d_inp;
    cudaMalloc(&d_out, N * sizeof(floatX)); cudaMalloc(&d_inp, N * sizeof(floatX));
    gelu<<<CEIL_DIV(N, block * x128::size), block>>>(d_out, d_inp);
}
