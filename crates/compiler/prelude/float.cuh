// What is exact or nearly one instruction in floating point: rounding, conversions, bits, and the fast intrinsics.
// Where there is a choice the `double` form comes first, since an integer argument takes the first.

#define EACH_UNARY(name) double name(double); float name(float); float name##f(float);
EACH_UNARY(fabs)
EACH_UNARY(sqrt)
EACH_UNARY(floor)
EACH_UNARY(ceil)
EACH_UNARY(trunc)
EACH_UNARY(rint)
EACH_UNARY(nearbyint)
double fmin(double, double);
double fmax(double, double);
float fmin(float, float);
float fmax(float, float);
float fminf(float, float);
float fmaxf(float, float);
double fma(double, double, double);
float fma(float, float, float);
float fmaf(float, float, float);
float __saturatef(float);

int __float_as_int(float);
unsigned __float_as_uint(float);
float __int_as_float(int);
float __uint_as_float(unsigned);
long __double_as_longlong(double);
double __longlong_as_double(long);
int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
int __double2loint(double x) { return __double_as_longlong(x); }
double __hiloint2double(int high, int low) { return __longlong_as_double((long)high << 32 | (unsigned)low); }

#define EACH_ROUNDING(r)                                                                                   \
  float __fadd_##r(float, float);    float __fmul_##r(float, float);    float __fmaf_##r(float, float, float);   \
  double __dadd_##r(double, double); double __dmul_##r(double, double); double __fma_##r(double, double, double); \
  float __fsub_##r(float a, float b) { return __fadd_##r(a, -b); }                                         \
  double __dsub_##r(double a, double b) { return __dadd_##r(a, -b); }                                      \
  int __float2int_##r(float);        unsigned __float2uint_##r(float);                                     \
  long __float2ll_##r(float);        unsigned long __float2ull_##r(float);                                 \
  int __double2int_##r(double);      unsigned __double2uint_##r(double);                                   \
  long __double2ll_##r(double);      unsigned long __double2ull_##r(double);                               \
  float __int2float_##r(int);        float __uint2float_##r(unsigned);                                     \
  float __ll2float_##r(long);        float __ull2float_##r(unsigned long);                                 \
  double __ll2double_##r(long);      double __ull2double_##r(unsigned long);                               \
  float __double2float_##r(double);  __half __float2half_##r(float);                                       \
  int __half2int_##r(__half x) { return __float2int_##r(x); }                                              \
  __half __int2half_##r(int x) { return __float2half_##r(x); }
EACH_ROUNDING(rn)
EACH_ROUNDING(rz)
EACH_ROUNDING(rd)
EACH_ROUNDING(ru)
double __int2double_rn(int x) { return x; }
double __uint2double_rn(unsigned x) { return x; }
float __fdiv_rn(float a, float b) { return a / b; }
float __frcp_rn(float x) { return 1 / x; }
float __fsqrt_rn(float x) { return sqrtf(x); }
float __frsqrt_rn(float x) { return 1 / sqrt((double)x); }
double __ddiv_rn(double a, double b) { return a / b; }
double __drcp_rn(double x) { return 1 / x; }
double __dsqrt_rn(double x) { return sqrt(x); }

// The special function unit. It flushes subnormals, so they are scaled into its range unless fast maths is on.
float __mufu_rcp(float);
float __mufu_rsq(float);
float __mufu_sqrt(float);
float __mufu_ex2(float);
float __mufu_lg2(float);
double __mufu_rcp(double);
double __mufu_rsq(double);
float __sinf(float);
float __cosf(float);

bool __is_tiny(float x) { return !__fast_math && fabsf(x) < FLT_MIN; }

float rsqrtf(float x) {
  bool tiny = __is_tiny(x);
  if (tiny) x *= 0x1p24f;
  float root = __mufu_rsq(x);
  if (tiny) root *= 0x1p12f;
  return root;
}
float exp2f(float x) {
  bool tiny = !__fast_math && x < -126;
  if (tiny) x *= 0.5f;
  float power = __mufu_ex2(x);
  if (tiny) power *= power;
  return power;
}
float __log2f(float x) {
  bool tiny = __is_tiny(x);
  if (tiny) x *= 0x1p24f;
  float logarithm = __mufu_lg2(x);
  if (tiny) logarithm -= 24;
  return logarithm;
}
float __fdividef(float a, float b) {
  if (__is_tiny(b)) a *= 0x1p24f, b *= 0x1p24f;
  return a * __mufu_rcp(b);
}
float fdividef(float a, float b) { return a / b; }
float __expf(float x) { return exp2f(x * (float)M_LOG2E); }
float __exp10f(float x) { return exp2f(x * 3.321928f); }
float __logf(float x) { return __log2f(x) * (float)M_LN2; }
float __log10f(float x) { return __log2f(x) * 0.30103f; }
float __powf(float x, float y) { return exp2f(y * __log2f(x)); }
float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
void __sincosf(float x, float* sine, float* cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
