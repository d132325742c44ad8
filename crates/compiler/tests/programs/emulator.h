// Enough of CUDA for g++ to run these programs. Blocks run one after another, and their threads take turns.
#include <ucontext.h>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <math.h>
#include <stdlib.h>
#include <utility>
#include <vector>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))
#define __shared__ static
#define CUDART_INF_F INFINITY

#define VECTORS(name, T)                                                  \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                      \
  struct name##3 { T x, y, z; };                                          \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };                \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }              \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }
VECTORS(int, int) VECTORS(uint, unsigned) VECTORS(float, float) VECTORS(uchar, unsigned char)
struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
inline dim3 threadIdx, blockIdx, blockDim, gridDim;
typedef _Float16 half, __half;

typedef int cudaError_t, cudaStream_t;
enum { cudaSuccess };
inline int cudaMallocManaged(void** to, size_t bytes) { return !(*to = malloc(bytes)); }
inline int cudaDeviceSynchronize() { return 0; }
inline int cudaGetLastError() { return 0; }
inline int cudaStreamCreate(int*) { return 0; }

namespace emulator {
struct Thread { ucontext_t context; dim3 index; bool is_done; uint64_t offer; };
inline std::vector<Thread> threads;
inline unsigned current;
inline ucontext_t scheduler;
inline std::function<void()> kernel;
alignas(16) inline char dynamic_shared[48 << 10];

inline void launch(std::function<void()> call, dim3 grid, dim3 block, size_t = 0, int = 0) {
  const size_t count = block.x * block.y * block.z, stack = 1 << 16;
  std::vector<char> stacks(count * stack);
  kernel = call, gridDim = grid, blockDim = block, threads.resize(count);
  for (unsigned b = 0; b < grid.x * grid.y * grid.z; b++) {
    blockIdx = {b % grid.x, b / grid.x % grid.y, b / grid.x / grid.y};
    for (unsigned t = 0; t < count; t++) {
      threads[t] = {.index = {t % block.x, t / block.x % block.y, t / block.x / block.y}};
      ucontext_t& context = threads[t].context;
      getcontext(&context);
      context.uc_stack.ss_sp = &stacks[t * stack], context.uc_stack.ss_size = stack, context.uc_link = &scheduler;
      makecontext(&context, [] { kernel(), threads[current].is_done = true; }, 0);
    }
    for (bool is_busy = true; std::exchange(is_busy, false);)
      for (current = 0; current < count; current++)
        if (!threads[current].is_done) is_busy = true, threadIdx = threads[current].index, swapcontext(&scheduler, &threads[current].context);
  }
}

// Waits for the others of its group of `size` threads. None of them may have returned.
inline void meet(unsigned size) {
  static std::map<std::pair<unsigned, unsigned>, unsigned> arrivals;
  unsigned& arrived = arrivals[{current / size, size}];
  for (unsigned all = (arrived++ / size + 1) * size; arrived < all;) swapcontext(&threads[current].context, &scheduler);
}
// What each thread of the group offers.
template <class T> std::vector<T> gather(T value, unsigned size) {
  memcpy(&threads[current].offer, &value, sizeof value);
  meet(size);
  std::vector<T> offers(size);
  for (unsigned rank = 0; rank < size; rank++) memcpy(&offers[rank], &threads[current / size * size + rank].offer, sizeof value);
  meet(size);
  return offers;
}
template <class T> T shuffle(T value, unsigned rank, unsigned size) { return gather(value, size)[rank < size ? rank : current % size]; }
inline unsigned ballot(bool holds, unsigned size) {
  unsigned bits = 0, rank = 0;
  for (unsigned each : gather<unsigned>(holds, size)) bits |= each << rank++;
  return bits;
}
}

inline void __syncthreads() { emulator::meet(emulator::threads.size()); }
inline int __syncthreads_and(int holds) { return emulator::gather(!!holds + 0, emulator::threads.size()) == std::vector(emulator::threads.size(), 1); }
inline unsigned __activemask() { return ~0u; }
inline unsigned __ballot_sync(unsigned, int holds) { return emulator::ballot(holds, 32); }
template <class T> T __shfl_up_sync(unsigned, T value, int by) { return emulator::shuffle(value, emulator::current % 32 - by, 32); }
template <class T> T __shfl_down_sync(unsigned, T value, int by) { return emulator::shuffle(value, emulator::current % 32 + by, 32); }
template <class T> T __shfl_xor_sync(unsigned, T value, int bits, int = 32) { return emulator::shuffle(value, emulator::current % 32 ^ bits, 32); }

namespace cooperative_groups {
struct thread_block {
  unsigned size() const { return emulator::threads.size(); }
  unsigned thread_rank() const { return emulator::current; }
  dim3 group_index() const { return blockIdx; }
};
template <unsigned N> struct thread_block_tile {
  unsigned size() const { return N; }
  unsigned thread_rank() const { return emulator::current % N; }
  unsigned ballot(int holds) const { return emulator::ballot(holds, N); }
  template <class T> T shfl(T value, int rank) const { return emulator::shuffle(value, rank, N); }
  template <class T> T shfl_down(T value, int by) const { return shfl(value, thread_rank() + by); }
};
inline thread_block this_thread_block() { return {}; }
template <unsigned N> thread_block_tile<N> tiled_partition(thread_block) { return {}; }
inline void sync(thread_block) { __syncthreads(); }
}

template <class T, class V> T atomicAdd(T* address, V value) { return std::exchange(*address, *address + value); }
template <class T> T atomicCAS(T* address, T expected, T value) { return std::exchange(*address, *address == expected ? value : *address); }
template <class A, class B> std::common_type_t<A, B> min(A a, B b) { return b < a ? b : a; }
template <class A, class B> std::common_type_t<A, B> max(A a, B b) { return a < b ? b : a; }
template <class T> T __ldg(const T* address) { return *address; }
template <class T> T rsqrt(T x) { return 1 / sqrt((double)x); }
inline float rsqrtf(float x) { return rsqrt(x); }
inline float __frsqrt_rn(float x) { return rsqrt(x); }
inline float __half2float(half x) { return x; }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __mul24(int a, int b) { return a * b; }
inline unsigned __umul24(unsigned a, unsigned b) { return a * b; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (uint64_t)a * b >> 32; }
#define __expf expf
