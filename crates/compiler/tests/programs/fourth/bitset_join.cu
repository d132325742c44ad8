// fill unsigned left: hash(i) & hash(i + 999)
// fill unsigned right: hash(i + 5000)
// fill float similarity: 0
// fill unsigned hits: 0
#include <cooperative_groups.h>
#include <cstdint>
namespace cg = cooperative_groups;
template <unsigned Size, typename T> __device__ T tile_sum(cg::thread_block_tile<Size> g, T v) {
  for (int i = g.size() / 2; i > 0; i /= 2) v += g.shfl_down(v, i);
  return g.shfl(v, 0);
}
template <typename Word> struct Bitset {
  const Word* words;
  static constexpr int bits = 8 * sizeof(Word);
  __device__ bool test(int i) const { return words[i / bits] >> i % bits & Word{1}; }
};
__global__ void jaccard(const uint32_t* left, const uint32_t* right, float* similarity, unsigned* hits) {
  auto const cta = cg::this_thread_block();
  auto const tile = cg::tiled_partition<16>(cta);
  auto const row = cta.group_index().x * (cta.size() / tile.size()) + cta.thread_rank() / tile.size();
  uint32_t const a = left[row * 16 + tile.thread_rank()], b = right[tile.thread_rank()];
  int const both = tile_sum(tile, __popc(a & b)), either = tile_sum<16>(tile, __popc(a | b));
  unsigned const found = tile.ballot(Bitset<uint32_t>{left + row * 16}.test(tile.thread_rank() * 31));
  if (tile.thread_rank() == 0) { similarity[row] = static_cast<float>(both) / either; hits[row] = found; }
  cg::sync(cta);
}
int main() { uint32_t *left, *right; float* similarity; unsigned* hits; cudaMalloc(&left, 12 * 64); cudaMalloc(&right, 64); cudaMalloc(&similarity, 48); cudaMalloc(&hits, 48); jaccard<<<3, 64>>>(left, right, similarity, hits); }
