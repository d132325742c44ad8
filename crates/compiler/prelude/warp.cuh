// Barriers, fences, shuffles, votes and clocks.

void __syncthreads();
bool __barrier_all(bool);
bool __barrier_any(bool);
int __syncthreads_count(bool);
int __syncthreads_and(int holds) { return __barrier_all(holds); }
int __syncthreads_or(int holds) { return __barrier_any(holds); }
void __syncwarp(unsigned mask = ~0u);
void __threadfence_block();
void __threadfence();
void __threadfence_system();

unsigned __activemask();
unsigned __lane();
unsigned __lanes_below();

// Whatever is wider than a register goes a word at a time. The forms with no mask are those from before Volta.
#define EACH_SHUFFLE(old, name)                                                        \
  int name(unsigned mask, int value, int lane, int width = 32);                        \
  unsigned name(unsigned mask, unsigned value, int lane, int width = 32);              \
  float name(unsigned mask, float value, int lane, int width = 32);                    \
  template <class T> T __words##name(unsigned mask, T value, int lane, int width) {    \
    union { T whole; int words[(sizeof(T) + 3) / 4]; } parts;                          \
    parts.whole = value;                                                               \
    _Pragma("unroll") for (int& word : parts.words) word = name(mask, word, lane, width); \
    return parts.whole;                                                                \
  }                                                                                    \
  long name(unsigned mask, long value, int lane, int width = 32) { return __words##name(mask, value, lane, width); } \
  unsigned long name(unsigned mask, unsigned long value, int lane, int width = 32) { return __words##name(mask, value, lane, width); } \
  double name(unsigned mask, double value, int lane, int width = 32) { return __words##name(mask, value, lane, width); } \
  __half name(unsigned mask, __half value, int lane, int width = 32) { return __ushort_as_half(name(mask, __half_as_ushort(value), lane, width)); } \
  __half2 name(unsigned mask, __half2 value, int lane, int width = 32) { return __words##name(mask, value, lane, width); } \
  template <class T> auto old(T value, int lane, int width = 32) { return name(__activemask(), value, lane, width); }
EACH_SHUFFLE(__shfl, __shfl_sync)
EACH_SHUFFLE(__shfl_up, __shfl_up_sync)
EACH_SHUFFLE(__shfl_down, __shfl_down_sync)
EACH_SHUFFLE(__shfl_xor, __shfl_xor_sync)

bool __vote_all(unsigned mask, bool);
bool __vote_any(unsigned mask, bool);
unsigned __ballot_sync(unsigned mask, bool);
int __all_sync(unsigned mask, int holds) { return __vote_all(mask, holds); }
int __any_sync(unsigned mask, int holds) { return __vote_any(mask, holds); }
int __uni_sync(unsigned mask, int holds) { return __vote_all(mask, holds) || !__vote_any(mask, holds); }
int __all(int holds) { return __vote_all(__activemask(), holds); }
int __any(int holds) { return __vote_any(__activemask(), holds); }
unsigned __ballot(int holds) { return __ballot_sync(__activemask(), holds); }

unsigned __match_any(unsigned mask, unsigned);
unsigned __match_any(unsigned mask, unsigned long);
template <class T> unsigned __match_any_sync(unsigned mask, T value) {
  static_assert(__architecture >= 700, "matching needs compute capability 7.0, which this GPU lacks");
  if constexpr (sizeof(T) < 4) return __match_any(mask, (unsigned)value);
  else if constexpr (sizeof(T) == 4) return __match_any(mask, (unsigned&)value);
  else return __match_any(mask, (unsigned long&)value);
}
template <class T> unsigned __match_all_sync(unsigned mask, T value, int* all) {
  *all = __match_any_sync(mask, value) == mask;
  return *all ? mask : 0;
}

#define EACH_REDUCTION(name)                                          \
  int name(unsigned mask, int);                                       \
  unsigned name(unsigned mask, unsigned);                             \
  template <class T> auto name##_sync(unsigned mask, T value) {       \
    static_assert(__architecture >= 800, "`" #name "_sync` needs compute capability 8.0, which this GPU lacks"); \
    return name(mask, value);                                         \
  }
EACH_REDUCTION(__reduce_add)
EACH_REDUCTION(__reduce_min)
EACH_REDUCTION(__reduce_max)
EACH_REDUCTION(__reduce_and)
EACH_REDUCTION(__reduce_or)
EACH_REDUCTION(__reduce_xor)

int __clock32();
long clock64();
clock_t clock() { return __clock32(); }
void __sleep(unsigned);
void __nanosleep(unsigned nanoseconds) {
  static_assert(__architecture >= 700, "`__nanosleep` needs compute capability 7.0, which this GPU lacks");
  __sleep(nanoseconds);
}
