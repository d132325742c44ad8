// fill float inp: rand(i) * 4
// fill float out: 0
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void normalize(float* __restrict__ out, const float* __restrict__ inp, int N, int C) {
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    int idx = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
    if (idx >= N) { return; }
    const float* x = inp + idx * C;
    float sum = 0.0f;
    for (int i = warp.thread_rank(); i < C; i += warp.size()) sum += x[i];
    float m = cg::reduce(warp, sum, cg::plus<float>{}) / C;
    sum = 0.0f;
    for (int i = warp.thread_rank(); i < C; i += warp.size()) { float d = x[i] - m; sum += d * d; }
    float s = rsqrtf(cg::reduce(warp, sum, cg::plus<float>{}) / C + 1e-5f);
    for (int c = warp.thread_rank(); c < C; c += warp.size()) __stcs(out + idx * C + c, s * (__ldcs(x + c) - m));
}
template<class T> __host__ __device__ T ceil_div(T a, T b) { return (a + b - 1) / b; }
int main(int argc, char **argv) {
    int N = 10, C = 100, block_size = argc > 1 ? atoi(argv[1]) : 128;
    float *d_out, *d_inp;
    cudaMalloc(&d_out, N * C * sizeof(float)); cudaMalloc(&d_inp, N * C * sizeof(float));
    normalize<<<ceil_div(N * 32, block_size), block_size>>>(d_out, d_inp, N, C);
}
