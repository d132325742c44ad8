// Cooperative groups: a block, its tiles, and the lanes that are running together.

namespace cooperative_groups {

// Any group, when it is passed as one. Up to 32 threads are lanes of one warp.
struct thread_group {
  unsigned threads, mask, rank;
  unsigned size() const { return threads; }
  unsigned num_threads() const { return threads; }
  unsigned thread_rank() const { return rank; }
  void sync() const {
    if (mask) __syncwarp(mask);
    else __syncthreads();
  }
};

struct thread_block {
  static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned num_threads() { return size(); }
  static unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
  static void sync() { __syncthreads(); }
  operator thread_group() const { return {size(), 0, thread_rank()}; }
};
thread_block this_thread_block() { return {}; }

struct grid_group {
  static size_t num_blocks() { return (size_t)gridDim.x * gridDim.y * gridDim.z; }
  static size_t block_rank() { return ((size_t)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static size_t size() { return num_blocks() * thread_block::size(); }
  static size_t num_threads() { return size(); }
  static size_t thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static void sync() {
    static_assert(false, "a barrier across the grid is valid CUDA, but Warpscope does not support it; split the kernel there");
  }
};
grid_group this_grid() { return {}; }

unsigned __tile_mask(unsigned threads) { return threads == 32 ? ~0u : (1u << threads) - 1 << (__lane() & -threads); }

template <unsigned N> struct __tile {
  static_assert(N <= 32, "a tile of over 32 threads is valid CUDA, but Warpscope does not support it");
  static_assert(N && !(N & N - 1), "the size of a tile must be a power of two");
  unsigned parent_rank, parent_size;
  static constexpr unsigned size() { return N; }
  static constexpr unsigned num_threads() { return N; }
  unsigned thread_rank() const { return parent_rank % N; }
  unsigned meta_group_rank() const { return parent_rank / N; }
  unsigned meta_group_size() const { return (parent_size + N - 1) / N; }
  static unsigned mask() { return __tile_mask(N); }
  static void sync() { __syncwarp(mask()); }
  template <class T> static T shfl(T value, int lane) { return __words__shfl_sync(mask(), value, lane, N); }
  template <class T> static T shfl_up(T value, int distance) { return __words__shfl_up_sync(mask(), value, distance, N); }
  template <class T> static T shfl_down(T value, int distance) { return __words__shfl_down_sync(mask(), value, distance, N); }
  template <class T> static T shfl_xor(T value, int lanes) { return __words__shfl_xor_sync(mask(), value, lanes, N); }
  static int any(int holds) { return __any_sync(mask(), holds); }
  static int all(int holds) { return __all_sync(mask(), holds); }
  static unsigned own(unsigned lanes) { return N == 32 ? lanes : (lanes & mask()) >> (__lane() & -N); }
  static unsigned ballot(int holds) { return own(__ballot_sync(mask(), holds)); }
  template <class T> static unsigned match_any(T value) { return own(__match_any_sync(mask(), value)); }
  operator thread_group() const { return {N, mask(), thread_rank()}; }
};
template <unsigned N, class Parent = void> using thread_block_tile = __tile<N>;
template <unsigned N, class Parent> __tile<N> tiled_partition(const Parent& parent) {
  return {parent.thread_rank(), parent.size()};
}
thread_group tiled_partition(const thread_group& parent, unsigned threads) {
  return {threads, __tile_mask(threads), parent.rank & threads - 1};
}

struct coalesced_group {
  unsigned lanes;
  unsigned size() const { return __popc(lanes); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return __popc(lanes & __lanes_below()); }
  void sync() const { __syncwarp(lanes); }
  template <class T> T shfl(T value, unsigned rank) const {
    return __words__shfl_sync(lanes, value, rank ? __fns(lanes, 0, rank + 1) : __ffs(lanes) - 1, 32);
  }
  template <class T> T shfl_up(T value, unsigned by) const { return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0)); }
  template <class T> T shfl_down(T value, unsigned by) const { return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0)); }
  int any(int holds) const { return __any_sync(lanes, holds); }
  int all(int holds) const { return __all_sync(lanes, holds); }
  operator thread_group() const { return {size(), lanes, thread_rank()}; }
};
coalesced_group coalesced_threads() { return {__activemask()}; }

template <class Group> void sync(const Group& group) { group.sync(); }

#define EACH_COMBINATION(name, result) \
  template <class T> struct name { T operator()(T a, T b) const { return result; } };
EACH_COMBINATION(plus, a + b)
EACH_COMBINATION(less, b < a ? b : a)
EACH_COMBINATION(greater, a < b ? b : a)
EACH_COMBINATION(bit_and, a & b)
EACH_COMBINATION(bit_or, a | b)
EACH_COMBINATION(bit_xor, a ^ b)

template <class Group, class T, class Combine> T inclusive_scan(const Group& group, T value, Combine combine) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    T below = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(below, value);
  }
  return value;
}
template <class Group, class T, class Combine> T exclusive_scan(const Group& group, T value, Combine combine) {
  T below = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() ? below : T();
}
template <class Group, class T> T inclusive_scan(const Group& group, T value) { return inclusive_scan(group, value, plus<T>()); }
template <class Group, class T> T exclusive_scan(const Group& group, T value) { return exclusive_scan(group, value, plus<T>()); }

template <unsigned N, class T, class Combine> T reduce(const __tile<N>& tile, T value, Combine combine) {
  if constexpr (__architecture >= 800 && std::is_integral_v<T> && sizeof(T) == 4) {
    if constexpr (std::is_same_v<Combine, plus<T>>) return __reduce_add(tile.mask(), value);
    if constexpr (std::is_same_v<Combine, less<T>>) return __reduce_min(tile.mask(), value);
    if constexpr (std::is_same_v<Combine, greater<T>>) return __reduce_max(tile.mask(), value);
  }
#pragma unroll
  for (int lanes = N / 2; lanes > 0; lanes /= 2) value = combine(value, tile.shfl_xor(value, lanes));
  return value;
}
template <class T, class Combine> T reduce(const coalesced_group& group, T value, Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}
