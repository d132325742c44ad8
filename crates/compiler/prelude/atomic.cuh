// Atomics, and loads and stores with hints for the caches.

#define EACH_INTEGER(name)                                  \
  int name(int*, int);                                      \
  unsigned name(unsigned*, unsigned);                       \
  long name(long*, long);                                   \
  unsigned long name(unsigned long*, unsigned long);
EACH_INTEGER(atomicAdd)
EACH_INTEGER(atomicMin)
EACH_INTEGER(atomicMax)
EACH_INTEGER(atomicAnd)
EACH_INTEGER(atomicOr)
EACH_INTEGER(atomicXor)
EACH_INTEGER(atomicExch)

float atomicAdd(float*, float);
double atomicAdd(double*, double);
float atomicExch(float*, float);
unsigned atomicInc(unsigned*, unsigned);
unsigned atomicDec(unsigned*, unsigned);
int atomicSub(int* address, int value) { return atomicAdd(address, 0u - value); }
unsigned atomicSub(unsigned* address, unsigned value) { return atomicAdd(address, -value); }
int atomicCAS(int*, int expected, int);
unsigned atomicCAS(unsigned*, unsigned expected, unsigned);
unsigned long atomicCAS(unsigned long*, unsigned long expected, unsigned long);

// Changes the half of a word, by a loop of swaps of the whole.
template <class Change> unsigned short __change_half_word(void* address, Change change) {
  unsigned* word = (unsigned*)((size_t)address & ~3ul);
  unsigned shift = 8 * ((size_t)address & 2), seen = *(volatile unsigned*)word, expected;
  do {
    expected = seen;
    unsigned changed = change((unsigned short)(seen >> shift));
    seen = atomicCAS(word, expected, expected & ~(0xffffu << shift) | changed << shift);
  } while (seen != expected);
  return seen >> shift;
}
unsigned short atomicCAS(unsigned short* address, unsigned short expected, unsigned short value) {
  return __change_half_word(address, [=](unsigned short old) { return old == expected ? value : old; });
}
__half atomicAdd(__half* address, __half value) {
  return __ushort_as_half(__change_half_word(address, [=](unsigned short old) { return __half_as_ushort(__ushort_as_half(old) + value); }));
}
__half2 atomicAdd(__half2* address, __half2 value) {
  unsigned seen = *(volatile unsigned*)address, expected;
  do {
    expected = seen;
    seen = atomicCAS((unsigned*)address, expected, __halves_add(expected, __bits(value)));
  } while (seen != expected);
  return __pair(seen);
}
float2 atomicAdd(float2* to, float2 v) { return {atomicAdd(&to->x, v.x), atomicAdd(&to->y, v.y)}; }
float4 atomicAdd(float4* to, float4 v) { return {atomicAdd(&to->x, v.x), atomicAdd(&to->y, v.y), atomicAdd(&to->z, v.z), atomicAdd(&to->w, v.w)}; }

// One GPU is all that there is, so each scope is the device.
#define EACH_SCOPE(name)                                                                        \
  template <class T, class V> T name##_block(T* address, V value) { return name(address, value); } \
  template <class T, class V> T name##_system(T* address, V value) { return name(address, value); }
EACH_SCOPE(atomicAdd)
EACH_SCOPE(atomicSub)
EACH_SCOPE(atomicMin)
EACH_SCOPE(atomicMax)
EACH_SCOPE(atomicAnd)
EACH_SCOPE(atomicOr)
EACH_SCOPE(atomicXor)
EACH_SCOPE(atomicInc)
EACH_SCOPE(atomicDec)
EACH_SCOPE(atomicExch)
template <class T, class E, class V> T atomicCAS_block(T* address, E expected, V value) { return atomicCAS(address, expected, value); }
template <class T, class E, class V> T atomicCAS_system(T* address, E expected, V value) { return atomicCAS(address, expected, value); }

// Nothing writes what is loaded through this pointer.
template <class T> const T* __read_only(const T*);
template <class T> T __ldg(const T* address) { return *__read_only(address); }

// The caches' policies are not modelled, so these are plain accesses.
template <class T> T __ldca(const T* address) { return *address; }
template <class T> T __ldcg(const T* address) { return *address; }
template <class T> T __ldcs(const T* address) { return *address; }
template <class T> T __ldlu(const T* address) { return *address; }
template <class T> T __ldcv(const T* address) { return *(const volatile T*)address; }
template <class T, class V> void __stwb(T* address, V value) { *address = value; }
template <class T, class V> void __stcg(T* address, V value) { *address = value; }
template <class T, class V> void __stcs(T* address, V value) { *address = value; }
template <class T, class V> void __stwt(T* address, V value) { *address = value; }
