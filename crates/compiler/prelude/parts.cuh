// The parts of a floating-point number, and the functions that are exact.
//
// In this and the next three files a function is written once for both precisions where it can be. `__horner(x, ...)`
// is a polynomial by fused multiply-adds, its highest coefficient first. The coefficients are least-squares fits at
// Chebyshev nodes over the range that the reduction before them leaves.

void __horner(...);

// `name` and `namef`, from overloads or a template called `__name##_of`.
#define EACH_ONE(name)                                   \
  auto name(double x) { return __##name##_of(x); }       \
  auto name(float x) { return __##name##_of(x); }        \
  auto name##f(float x) { return __##name##_of(x); }
#define EACH_TWO(name)                                               \
  auto name(double x, double y) { return __##name##_of(x, y); }      \
  auto name(float x, float y) { return __##name##_of(x, y); }        \
  auto name##f(float x, float y) { return __##name##_of(x, y); }
// The same, for a function that has a faster form under fast maths.
#define EACH_FAST(name)                                                                                  \
  double name(double x) { return __##name##_of(x); }                                                     \
  float name##f(float x) { if constexpr (__fast_math) return __##name##f(x); else return __##name##_of(x); } \
  float name(float x) { return name##f(x); }

template <class T> constexpr bool __single = sizeof(T) == 4;
template <class T> constexpr int __bias = __single<T> ? 127 : 1023;
// The bits of the fraction in the word that holds the exponent.
template <class T> constexpr int __shift = __single<T> ? 23 : 20;

int __high_word(float x) { return __float_as_int(x); }
int __high_word(double x) { return __double2hiint(x); }
float __with_high_word(float, int word) { return __int_as_float(word); }
double __with_high_word(double x, int word) { return __hiloint2double(word, __double2loint(x)); }
template <class T> T __power_of_two(int exponent) { return __with_high_word(T(0), exponent + __bias<T> << __shift<T>); }

// Of a normal number, to an ulp or so.
float __reciprocal(float x) { return __mufu_rcp(x); }
double __reciprocal(double x) {
  double estimate = __mufu_rcp(x), error = fma(-x, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
}

template <class T> bool __isnan_of(T x) { return x != x; }
template <class T> bool __isinf_of(T x) { return fabs(x) == INFINITY; }
template <class T> bool __isfinite_of(T x) { return fabs(x) < INFINITY; }
template <class T> bool __signbit_of(T x) { return __high_word(x) < 0; }
template <class T> T __copysign_of(T x, T y) { return __with_high_word(x, __high_word(x) & INT_MAX | __high_word(y) & INT_MIN); }
template <class T> T __fdim_of(T x, T y) { return x <= y ? T(0) : x - y; }
float __round_of(float x) { return truncf(__fadd_rz(x, copysignf(0.5f, x))); }
double __round_of(double x) { return trunc(__dadd_rz(x, copysign(0.5, x))); }
template <class T> long __lround_of(T x) { return round(x); }
template <class T> long __llround_of(T x) { return round(x); }
long __lrint_of(float x) { return __float2ll_rn(x); }
long __lrint_of(double x) { return __double2ll_rn(x); }
template <class T> long __llrint_of(T x) { return __lrint_of(x); }
EACH_ONE(isnan) EACH_ONE(isinf) EACH_ONE(isfinite) EACH_ONE(signbit) EACH_TWO(copysign) EACH_TWO(fdim)
EACH_ONE(round) EACH_ONE(lround) EACH_ONE(llround) EACH_ONE(lrint) EACH_ONE(llrint)
bool __isnanf(float x) { return isnan(x); }
bool __isinff(float x) { return isinf(x); }
float nanf(const char*) { return NAN; }
double nan(const char*) { return NAN; }

template <class T> T __scaled(T x, int exponent) {
  constexpr int most = 3 * (__bias<T> - 1);
  exponent = max(-most, min(exponent, most));
  T third = __power_of_two<T>(exponent / 3);
  return x * third * third * __power_of_two<T>(exponent - exponent / 3 * 2);
}
double ldexp(double x, int exponent) { return __scaled(x, exponent); }
float ldexp(float x, int exponent) { return __scaled(x, exponent); }
float ldexpf(float x, int exponent) { return __scaled(x, exponent); }
template <class T> auto scalbn(T x, int exponent) { return ldexp(x, exponent); }
float scalbnf(float x, int exponent) { return __scaled(x, exponent); }

template <class T> T __fraction(T x, int* exponent) {
  bool tiny = fabs(x) < __power_of_two<T>(1 - __bias<T>), special = x == 0 || !isfinite(x);
  int word = __high_word(tiny ? x * T(0x1p60) : x), found = (word >> __shift<T> & 2 * __bias<T> + 1) - (__bias<T> - 1);
  *exponent = special ? 0 : tiny ? found - 60 : found;
  return special ? x : __with_high_word(tiny ? x * T(0x1p60) : x, word - (found << __shift<T>));
}
double frexp(double x, int* exponent) { return __fraction(x, exponent); }
float frexp(float x, int* exponent) { return __fraction(x, exponent); }
float frexpf(float x, int* exponent) { return __fraction(x, exponent); }
template <class T> int __ilogb_of(T x) {
  int exponent;
  __fraction(x, &exponent);
  return isinf(x) ? INT_MAX : x == 0 || x != x ? INT_MIN : exponent - 1;
}
template <class T> T __logb_of(T x) { return x == 0 ? T(-INFINITY) : isfinite(x) ? T(__ilogb_of(x)) : fabs(x); }
EACH_ONE(ilogb) EACH_ONE(logb)

template <class X, class T> T modf(X given, T* whole) {
  T x = given;
  *whole = trunc(x);
  return copysign(isinf(x) ? T(0) : x - *whole, x);
}
float modff(float x, float* whole) { return modf(x, whole); }

float __stepped(float x, int by) { return __int_as_float(__float_as_int(x) + by); }
double __stepped(double x, int by) { return __longlong_as_double(__double_as_longlong(x) + by); }
template <class T> T __nextafter_of(T x, T y) {
  if (x != x || y != y) return x + y;
  return x == y ? y : x == 0 ? copysign(__stepped(T(0), 1), y) : __stepped(x, (x < y) == (x > 0) ? 1 : -1);
}

// Each pass takes off up to 20 bits of the quotient, exactly.
template <class T> T __fmod_of(T x, T y) {
  T rest = fabs(x), step = fabs(y);
  if (!(rest < INFINITY && step > 0)) return NAN;
  while (rest >= step) {
    T multiple = step;
    if (rest > step * T(0x1p20)) multiple = ldexp(step, ilogb(rest) - ilogb(step) - 19);
    rest = fma(-rint(rest / multiple), multiple, rest);
    if (rest < 0) rest += multiple;
  }
  return copysign(rest, x);
}
template <class T> T __remainder_of(T x, T y) {
  T step = fabs(y), rest = fabs(fmod(x, 2 * step));
  if (rest > step - rest) {
    rest -= step;
    if (rest >= step - rest) rest -= step;
  }
  return signbit(x) ? -rest : rest;
}
EACH_TWO(nextafter) EACH_TWO(fmod) EACH_TWO(remainder)
