// `half` is a scalar of the language here, so its operators are built in. `half2` is two of them in one register.

typedef __half half, __nv_half;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

unsigned short __half_as_ushort(__half);
__half __ushort_as_half(unsigned short);
short __half_as_short(__half x) { return __half_as_ushort(x); }
__half __short_as_half(short x) { return __ushort_as_half(x); }
__half __float2half(float x) { return x; }
__half __double2half(double x) { return x; }
__half __uint2half_rn(unsigned x) { return x; }
float __half2float(__half x) { return x; }

struct alignas(4) __half2 {
  __half x, y;
  __half2() = default;
  __half2(__half x, __half y) : x(x), y(y) {}
};
typedef __half2 half2, __nv_half2;

unsigned __bits(const __half2& pair) { return (const unsigned&)pair; }
__half2 __pair(unsigned bits) { return (__half2&)bits; }
unsigned __halves_add(unsigned, unsigned);
unsigned __halves_mul(unsigned, unsigned);
unsigned __halves_fma(unsigned, unsigned, unsigned);

__half2 __halves2half2(__half low, __half high) { return __pair(__byte_perm(__half_as_ushort(low), __half_as_ushort(high), 0x5410)); }
__half2 make_half2(__half low, __half high) { return __halves2half2(low, high); }
__half2 __half2half2(__half x) { return __halves2half2(x, x); }
__half2 __float2half2_rn(float x) { return __half2half2(x); }
__half2 __floats2half2_rn(float low, float high) { return __halves2half2(low, high); }
__half2 __float22half2_rn(float2 v) { return __halves2half2(v.x, v.y); }
float2 __half22float2(__half2 v) { return {v.x, v.y}; }
__half __low2half(__half2 v) { return v.x; }
__half __high2half(__half2 v) { return v.y; }
float __low2float(__half2 v) { return v.x; }
float __high2float(__half2 v) { return v.y; }
__half2 __low2half2(__half2 v) { return __half2half2(v.x); }
__half2 __high2half2(__half2 v) { return __half2half2(v.y); }
__half2 __lowhigh2highlow(__half2 v) { return __halves2half2(v.y, v.x); }
__half2 __lows2half2(__half2 a, __half2 b) { return __halves2half2(a.x, b.x); }
__half2 __highs2half2(__half2 a, __half2 b) { return __halves2half2(a.y, b.y); }

__half __hneg(__half x) { return -x; }
__half __habs(__half x) { return __ushort_as_half(__half_as_ushort(x) & 0x7fff); }
__half __hfma(__half, __half, __half);
bool __hisnan(__half x) { return x != x; }
int __hisinf(__half x) { return (x == INFINITY) - (x == -INFINITY); }
__half2 __hneg2(__half2 v) { return __pair(__bits(v) ^ 0x80008000); }
__half2 __habs2(__half2 v) { return __pair(__bits(v) & 0x7fff7fff); }
__half2 __hadd2(__half2 a, __half2 b) { return __pair(__halves_add(__bits(a), __bits(b))); }
__half2 __hsub2(__half2 a, __half2 b) { return __hadd2(a, __hneg2(b)); }
__half2 __hmul2(__half2 a, __half2 b) { return __pair(__halves_mul(__bits(a), __bits(b))); }
__half2 __h2div(__half2 a, __half2 b) { return __halves2half2(a.x / b.x, a.y / b.y); }
__half2 __hfma2(__half2 a, __half2 b, __half2 c) { return __pair(__halves_fma(__bits(a), __bits(b), __bits(c))); }
__half2 operator-(const __half2& v) { return __hneg2(v); }

#define EACH_OPERATOR(symbol, update, single, pair)                                        \
  __half single(__half a, __half b) { return a symbol b; }                                 \
  __half2 operator symbol(const __half2& a, const __half2& b) { return pair(a, b); }       \
  __half2& operator update(__half2& a, const __half2& b) { return a = pair(a, b); }
EACH_OPERATOR(+, +=, __hadd, __hadd2)
EACH_OPERATOR(-, -=, __hsub, __hsub2)
EACH_OPERATOR(*, *=, __hmul, __hmul2)
EACH_OPERATOR(/, /=, __hdiv, __h2div)

#define EACH_COMPARISON(symbol, name)                                                                       \
  bool __h##name(__half a, __half b) { return a symbol b; }                                                 \
  bool __hb##name##2(__half2 a, __half2 b) { return a.x symbol b.x && a.y symbol b.y; }                     \
  __half2 __h##name##2(__half2 a, __half2 b) { return __halves2half2(a.x symbol b.x, a.y symbol b.y); }
EACH_COMPARISON(==, eq)
EACH_COMPARISON(!=, ne)
EACH_COMPARISON(<, lt)
EACH_COMPARISON(<=, le)
EACH_COMPARISON(>, gt)
EACH_COMPARISON(>=, ge)

__half __hmin(__half a, __half b) { return fminf(a, b); }
__half __hmax(__half a, __half b) { return fmaxf(a, b); }
__half2 __hmin2(__half2 a, __half2 b) { return __halves2half2(__hmin(a.x, b.x), __hmin(a.y, b.y)); }
__half2 __hmax2(__half2 a, __half2 b) { return __halves2half2(__hmax(a.x, b.x), __hmax(a.y, b.y)); }
__half __hfma_relu(__half a, __half b, __half c) { return __hmax(__hfma(a, b, c), 0); }
__half2 __hfma2_relu(__half2 a, __half2 b, __half2 c) { return __hmax2(__hfma2(a, b, c), __pair(0)); }

#define EACH_FUNCTION(name, of_float)                    \
  __half h##name(__half x) { return of_float(x); }       \
  __half2 h2##name(__half2 v) { return __halves2half2(h##name(v.x), h##name(v.y)); }
EACH_FUNCTION(sqrt, __mufu_sqrt)
EACH_FUNCTION(rsqrt, __mufu_rsq)
EACH_FUNCTION(rcp, __mufu_rcp)
EACH_FUNCTION(exp, __expf)
EACH_FUNCTION(exp2, __mufu_ex2)
EACH_FUNCTION(exp10, __exp10f)
EACH_FUNCTION(log, __logf)
EACH_FUNCTION(log2, __mufu_lg2)
EACH_FUNCTION(log10, __log10f)
EACH_FUNCTION(sin, sinf)
EACH_FUNCTION(cos, cosf)
EACH_FUNCTION(tanh, tanhf)
EACH_FUNCTION(floor, floorf)
EACH_FUNCTION(ceil, ceilf)
EACH_FUNCTION(trunc, truncf)
EACH_FUNCTION(rint, rintf)
