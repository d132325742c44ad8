// The vector types, and the thread's place in the grid.

#define EACH_VECTOR(name, T)                                       \
  struct name##1 { T x; };                                         \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };               \
  struct name##3 { T x, y, z; };                                   \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  name##1 make_##name##1(T x) { return {x}; }                      \
  name##2 make_##name##2(T x, T y) { return {x, y}; }              \
  name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }      \
  name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

EACH_VECTOR(char, signed char)
EACH_VECTOR(uchar, unsigned char)
EACH_VECTOR(short, short)
EACH_VECTOR(ushort, unsigned short)
EACH_VECTOR(int, int)
EACH_VECTOR(uint, unsigned)
EACH_VECTOR(long, long)
EACH_VECTOR(ulong, unsigned long)
EACH_VECTOR(longlong, long)
EACH_VECTOR(ulonglong, unsigned long)
EACH_VECTOR(float, float)
EACH_VECTOR(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;

// What a range-based `for` indexes, and counts up to.
template <class T, int N> T* __range_start(T (&array)[N]) { return array; }
template <class T> auto __range_start(T& range) { return range.begin(); }
template <class T, int N> int __range_length(T (&array)[N]) { return N; }
template <class T> int __range_length(T& range) { return range.end() - range.begin(); }
