// fill int out: 0
// Each result is summed over the threads, with a weight for each.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;
#define PUT(...) atomicAdd(out++, (unsigned)(__VA_ARGS__) * (2 * t + 1))
__device__ int sumOf(cg::thread_group group, int* room, int value) {
  for (int i = group.size() / 2; i > 0; i /= 2) {
    room[group.thread_rank()] = value;
    group.sync();
    if (group.thread_rank() < i) value += room[group.thread_rank() + i];
    group.sync();
  }
  return value;
}
__global__ void warps(int* out) {
  const unsigned all = 0xffffffff;
  int t = threadIdx.y * blockDim.x + threadIdx.x;
  PUT(__shfl_sync(all, t, 3)); PUT(__shfl_sync(all, t, 9, 8)); PUT(__shfl_up_sync(all, t, 2, 16)); PUT(__shfl_down_sync(all, t * 1.5, 5)); PUT(__shfl_xor_sync(all, (long long)t << 33, 6) >> 30);
  PUT((float)__shfl_xor_sync(all, __int2half_rn(t), 1)); PUT(__ballot_sync(all, t % 3)); PUT(__any_sync(all, t == 40)); PUT(__all_sync(all, t < 40)); PUT(__activemask() != 0);
  PUT(__syncthreads_count(t & 4)); PUT(__syncthreads_or(t == 5)); PUT(__syncthreads_and(t));
  auto block = cg::this_thread_block(); auto tile = cg::tiled_partition<8>(block);
  PUT(block.thread_rank() + block.size() + block.thread_index().y); PUT(tile.thread_rank() + 10 * tile.meta_group_rank() + 100 * tile.meta_group_size());
  PUT(tile.shfl(t, 2)); PUT(tile.shfl_down(t, 1)); PUT(tile.ballot(t % 5 == 0)); PUT(tile.any(t == 9)); PUT(cg::reduce(tile, t, cg::plus<int>())); PUT(cg::reduce(tile, t * 1.f, cg::greater<float>()));
  PUT(cg::inclusive_scan(tile, t)); PUT(cg::exclusive_scan(tile, t));
  __shared__ int room[64];
  PUT(sumOf(block, room, t)); cg::sync(block); PUT(sumOf(cg::tiled_partition(block, 16), room + t / 16 * 16, t));

  __shared__ struct { int i[8]; unsigned u[2]; float f; double d; unsigned long long l; } s;
  if (t == 0) s = {{0, 0, 99, -99, -1, 0, 0, 0}};
  block.sync();
  atomicAdd(&s.i[0], t); atomicSub(&s.i[1], t); atomicMin(&s.i[2], 50 - t); atomicMax(&s.i[3], -t); atomicAnd(&s.i[4], ~(t << 4)); atomicOr(&s.i[5], t); atomicXor(&s.i[6], t * t);
  atomicCAS(&s.i[7], 0, 3); atomicInc(&s.u[0], 9); atomicDec(&s.u[1], 9); atomicAdd(&s.f, 0.5f); atomicAdd_block(&s.d, 0.25); atomicMax(&s.l, (unsigned long long)t << 32);
  __syncthreads();
  for (int each : s.i) PUT(each);
  PUT(s.u[0]); PUT(s.u[1]); PUT(s.f); PUT(s.d); PUT(s.l >> 32);
  atomicMin(out, -t); atomicInc((unsigned*)out + 1, 20); atomicOr(out + 2, 1 << t % 20); atomicExch(out + 3, 8); atomicAdd((float*)out + 4, 1.f);
}
int main() { int* out; cudaMalloc(&out, 48 * 4); warps<<<1, dim3(16, 4)>>>(out); }
