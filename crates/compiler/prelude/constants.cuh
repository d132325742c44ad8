// The types and constants of the standard headers, on a 64-bit Linux host.

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 8
#define CUDA_VERSION 12080
#define CUDART_VERSION 12080
#define __cplusplus 201703L
#define __FILE__ "kernel.cu"
#define __func__ "kernel"
#define __FUNCTION__ __func__
#define NULL 0
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define offsetof(type, member) ((size_t)&((type*)0)->member)
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assertion_failed(#__VA_ARGS__))
#define __builtin_expect(value, usual) (value)
#define __builtin_assume(condition) ((void)0)
#define __builtin_assume_aligned(pointer, ...) ((void*)(pointer))
#define __builtin_unreachable() ((void)0)

typedef __binary16 __half;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t, ptrdiff_t, intptr_t, ssize_t, clock_t, intmax_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t, ushort;
typedef unsigned uint32_t, uint;
typedef unsigned long uint64_t, size_t, uintptr_t, ulong, uintmax_t;

#define CHAR_BIT 8
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN LONG_MIN
#define LLONG_MAX LONG_MAX
#define ULLONG_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define RAND_MAX INT_MAX
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define UINT32_C(digits) digits##U
#define INT64_C(digits) digits##L
#define UINT64_C(digits) digits##UL

#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define FLT_EPSILON 0x1p-23f
#define FLT_MANT_DIG 24
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_EPSILON 0x1p-52
#define DBL_MANT_DIG 53
#define INFINITY (1.0f / 0.0f)
#define NAN (0.0f / 0.0f)
#define HUGE_VALF INFINITY
#define HUGE_VAL (1.0 / 0.0)

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#define CUDART_INF_F INFINITY
#define CUDART_NAN_F NAN
#define CUDART_MAX_NORMAL_F FLT_MAX
#define CUDART_PI_F ((float)M_PI)
#define CUDART_PIO2_F ((float)M_PI_2)
#define CUDART_PIO4_F ((float)M_PI_4)
#define CUDART_SQRT_HALF_F ((float)M_SQRT1_2)
#define CUDART_SQRT_TWO_F ((float)M_SQRT2)
#define CUDART_L2E_F ((float)M_LOG2E)
#define CUDART_LN2_F ((float)M_LN2)
#define CUDART_INF HUGE_VAL
#define CUDART_NAN (0.0 / 0.0)
#define CUDART_PI M_PI

// As in nvcc it is no constant expression, so a loop that it bounds stays a loop.
extern const int warpSize;

int printf(const char* format, ...);
void __assertion_failed(const char* condition);
void __trap();

// What an argument's expression may call.
namespace __fill {
unsigned hash(unsigned x) {
  x += 0x9e3779b9u;
  x = (x ^ x >> 16) * 0x85ebca6bu;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}
float rand(unsigned x) { return (hash(x) >> 8) * 0x1p-24f; }
}
