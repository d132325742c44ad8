// Exponentials, logarithms, powers and roots.

// 2 to the power `x * (high + low)`. The first two lines round that down and keep it within the exponents that there are.
float __exponential(float x, float high, float low) {
  float shifted = __fmaf_rd(__saturatef(fmaf(x, high * (1.0f / 252), 0.5f)), 252, 0x1.8p23f + 1);
  float rest = fmaf(x, high, -(shifted - (0x1.8p23f + 127)));
  return __int_as_float(__float_as_int(shifted) << 23) * __mufu_ex2(fmaf(x, low, rest));
}
float __exp_of(float x) { return __exponential(x, 1.442695f, 1.925963e-8f); }
float __exp10_of(float x) { return __exponential(x, 3.321928f, 7.059537e-8f); }

// (e^r - 1 - r) / r^2, for |r| up to 0.41.
float __exp_tail(float r) { return __horner(r, 0.00019951786f, 0.0013947417f, 0.008333197f, 0.04166636f, 0.16666667f,
    0.5f); }
double __exp_tail(double r) {
  return __horner(r, 2.0937642586679046e-09, 2.513160828828736e-08, 2.7557197296685384e-07, 2.75571730842078e-06,
      2.480158741495222e-05, 0.0001984126996302632, 0.0013888888888841141, 0.008333333333289165, 0.041666666666666734,
      0.16666666666666718, 0.5);
}

// e^r * 2^whole, where `size` tells whether that is in range.
double __exp_scaled(double r, int whole, double size) {
  double power = fma(fma(__exp_tail(r), r, 1.0), r, 1.0);
  if (fabs(size) < 700) return __with_high_word(power, __high_word(power) + (whole << 20));
  if (fabs(size) < 1100) return power * __power_of_two<double>(whole >> 1) * __power_of_two<double>(whole - (whole >> 1));
  return size < 0 ? 0 : size + INFINITY;
}
// Adding this leaves a double's nearest integer in its low word.
constexpr double __rounder = 0x1.8p52;
double __exp_of(double x) {
  double shifted = fma(x, M_LOG2E, __rounder), whole = shifted - __rounder;
  return __exp_scaled(fma(whole, -2.3190468138462996e-17, fma(whole, -M_LN2, x)), __double2loint(shifted), x);
}
double exp2(double x) {
  double shifted = x + __rounder, rest = x - (shifted - __rounder);
  return __exp_scaled(fma(rest, M_LN2, rest * 2.3190468138462996e-17), __double2loint(shifted), x);
}
float exp2(float x) { return exp2f(x); }
double __exp10_of(double x) {
  double shifted = fma(x, 3.321928094887362, __rounder), whole = shifted - __rounder, high = x * M_LN10;
  double low = fma(x, -2.1707562233822494e-16, fma(x, M_LN10, -high));
  return __exp_scaled(fma(whole, -M_LN2, high) + fma(whole, -2.3190468138462996e-17, low), __double2loint(shifted), high);
}
template <class T> T __expm1_of(T x) {
  constexpr T most = __single<T> ? 89 : 710, ln2_low = __single<T> ? -1.9046542e-9 : 2.3190468138462996e-17;
  x = x < -40 ? -40 : x > most ? most : x;
  T whole = fabs(x) < T(0.41) ? 0 : rint(x * T(M_LOG2E)), r = fma(whole, -ln2_low, fma(whole, T(-M_LN2), x));
  T half = __power_of_two<T>((int)whole - 1), small = fma(__exp_tail(r) * r, r, r);
  return whole == 0 ? small : 2 * fma(small, half, half - T(0.5));
}
EACH_FAST(exp) EACH_FAST(exp10) EACH_ONE(expm1)

// Splits a positive number into an exponent and what is left, which is from the number whose high word is `least`.
template <class T> T __split(T& x, int least, T& exponent) {
  bool tiny = x < __power_of_two<T>(1 - __bias<T>);
  if (tiny) x *= T(0x1p54);
  int word = __high_word(x), above = word - least & -(1 << __shift<T>);
  exponent = fma(T(above), T(1) / (1 << __shift<T>), tiny ? T(-54) : T(0));
  return __with_high_word(x, word - above);
}
// What a logarithm is where `x` is not a positive number.
template <class T> T __log_or_special(T x, T logarithm) {
  if ((unsigned)__high_word(x) >= 2 * __bias<T> + 1 << __shift<T>) logarithm = fma(x, T(INFINITY), T(INFINITY));
  return x == 0 ? T(-INFINITY) : logarithm;
}
// The logarithm of what is left once the exponent is taken out.
float __log_rest(float& x, float& exponent) {
  float f = __split(x, 0x3f2aaaab, exponent) - 1;
  return fmaf(f * __horner(f, -0.12849922f, 0.14000492f, -0.12194914f, 0.14002663f, -0.16679622f, 0.20010605f,
      -0.2499982f, 0.33333212f, -0.5f), f, f);
}
double __log_rest(double& x, double& exponent) {
  double f = __split(x, 0x3fe6a09e, exponent) - 1, inverse = __reciprocal(f + 2), u = 2 * f * inverse, z = u * u;
  double low = fma(-u, f, 2 * (f - u)) * inverse;
  return u + fma(z * __horner(z, 1.0136649102673938e-06, 4.042581711111647e-06, 1.8783218835829286e-05,
      8.877819218418493e-05, 0.0004340277862338805, 0.0022321428569668147, 0.01250000000000166,
      0.08333333333333333), u, low);
}
template <class T> T __log_of(T x) {
  T exponent, rest = __log_rest(x, exponent);
  if constexpr (!__single<T>) rest = fma(exponent, 2.3190468138462996e-17, rest);
  return __log_or_special(x, fma(exponent, T(M_LN2), rest));
}
template <class T> T __log2_of(T x) {
  T exponent, rest = __log_rest(x, exponent);
  return __log_or_special(x, fma(rest, T(M_LOG2E), exponent));
}
template <class T> T __log10_of(T x) { return __log_of(x) * T(M_LOG10E); }
template <class T> T __log1p_of(T x) {
  T sum = 1 + x, logarithm = __log_of(sum);
  return sum > 0 && sum < T(0x1p60) ? fma(x - (sum - 1), __reciprocal(sum), logarithm) : logarithm;
}
EACH_FAST(log) EACH_FAST(log2) EACH_FAST(log10) EACH_ONE(log1p)

// The base-2 logarithm in twice the precision: from s = (m - 1) / (m + 1), it is 2 atanh(s) / ln 2.
template <class T> T __long_log2(T x, T& low) {
  constexpr T scale = 2 / M_LN2, scale_low = __single<T> ? 3.851926e-8 : 4.0710547481862066e-17;
  T exponent, f = __split(x, __single<T> ? 0x3f3504f3 : 0x3fe6a09e, exponent) - 1, inverse = __reciprocal(f + 2);
  T s = f * inverse, s_low = fma(-s, f, fma(s, T(-2), f)) * inverse, z = s * s;
  T high = fma(s, scale, exponent), rest = fma(s, scale, exponent - high);
  rest = fma(s, scale_low, fma(fma(z, scale, scale), s_low, rest));
  if constexpr (__single<T>) {
    rest = fma(z * __horner(z, 0.33356515f, 0.41205806f, 0.57707745f, 0.9617967f), s, rest);
  } else {
    constexpr T third = 0.9617966939259756;
    T cube = z * s, cube_low = fma(fma(s, s, -z), s, fma(z, s, -cube)), more = fma(cube, third, high);
    T tail = __horner(z, 0.17197341776362793, 0.1685713153837981, 0.19239443225265096, 0.22195247673420934,
        0.2623081952240289, 0.3205988979439348, 0.41219858311120716, 0.5770780163555853, 5.0577616648125907e-17);
    rest = fma(cube, tail, fma(cube_low, third, fma(cube, third, high - more) + rest));
    high = more;
  }
  T sum = high + rest;
  low = rest - (sum - high);
  return sum;
}
float __long_exp2(float high, float low) {
  float whole = rintf(high), r = high - whole + low;
  int first = whole > 0 ? 127 : -125;
  float power = __horner(r, 0.00015456413f, 0.001339148f, 0.009618077f, 0.055503584f, 0.2402265f, 0.6931472f, 1.0f);
  power = power * __power_of_two<float>(first) * __power_of_two<float>((int)whole - first);
  return fabsf(high) > 152 ? (high < 0 ? 0 : INFINITY) : power;
}
double __long_exp2(double high, double low) {
  double shifted = __dadd_rn(high, __rounder), r = high - (shifted - __rounder) + low;
  return __exp_scaled(fma(r, M_LN2, r * 2.3190468138462996e-17), __double2loint(shifted), high);
}
float __unfused_product(float a, float b) { return __fmul_rn(a, b); }
double __unfused_product(double a, double b) { return __dmul_rn(a, b); }
template <class T> T __pow_of(T x, T y) {
  if constexpr (__single<T> && __fast_math) return __powf(x, y);
  T size = fabs(x), low, high = __long_log2(size, low), product = __unfused_product(y, high);
  T power = __long_exp2(product, fma(y, low, fma(y, high, -product)));
  if (x == 1 || y == 0) return 1;
  if (x > 0 && x < INFINITY && y == y) return power;
  if (x != x || y != y) return x + y;
  if (size == 0 || size == INFINITY) power = (size == 0) == (y < 0) ? T(INFINITY) : T(0);
  else if (y != trunc(y)) return NAN;
  else if (size == 1) power = 1;
  return fabs(fma(trunc(y * T(0.5)), T(-2), y)) == 1 ? copysign(power, x) : power;
}
EACH_TWO(pow)

float rsqrt(float x) { return rsqrtf(x); }
double rsqrt(double x) {
  double scale = 1;
  if (x < DBL_MIN) x *= 0x1p54, scale = 0x1p27;
  double estimate = __mufu_rsq(x), error = fma(-x, estimate * estimate, 1.0);
  return x > 0 && x < INFINITY ? scale * fma(fma(error, 0.375, 0.5), error * estimate, estimate) : estimate;
}
float __cbrt_of(float x) {
  float root = __mufu_ex2(__log2f(fabsf(x)) * (1.0f / 3));
  root = fmaf(fmaf(fabsf(x), __mufu_rcp(root * root), -root), 1.0f / 3, root);
  return x + x == x ? x : copysignf(root, x);
}
double __cbrt_of(double x) {
  int exponent;
  double m = frexp(x, &exponent);
  m *= __power_of_two<double>(exponent % 3);
  double root = __cbrt_of((float)m);
  for (int pass = 0; pass < 2; pass++) root = fma(fma(-root * root, root, m), __reciprocal(3 * root * root), root);
  return x + x == x ? x : root * __power_of_two<double>(exponent / 3);
}
template <class T> T __rcbrt_of(T x) { return 1 / __cbrt_of(x); }

template <class T> T __norm(T a, T b, T c) {
  T most = fmax(fmax(fabs(a), fabs(b)), fabs(c));
  T scale = most > T(0x1p60) ? T(__single<T> ? 0x1p-70 : 0x1p-550) : most < T(0x1p-60) ? T(__single<T> ? 0x1p90 : 0x1p565) : 1;
  a *= scale, b *= scale, c *= scale;
  return most == INFINITY ? most : sqrt(fma(a, a, fma(b, b, c * c))) * __reciprocal(scale);
}
template <class T> T __hypot_of(T a, T b) { return __norm(a, b, T(0)); }
template <class T> T __rhypot_of(T a, T b) { return 1 / __norm(a, b, T(0)); }
EACH_ONE(cbrt) EACH_ONE(rcbrt) EACH_TWO(hypot) EACH_TWO(rhypot)
double norm3d(double a, double b, double c) { return __norm(a, b, c); }
float norm3df(float a, float b, float c) { return __norm(a, b, c); }
double rnorm3d(double a, double b, double c) { return 1 / __norm(a, b, c); }
float rnorm3df(float a, float b, float c) { return 1 / __norm(a, b, c); }
double norm4d(double a, double b, double c, double d) { return __norm(a, b, hypot(c, d)); }
float norm4df(float a, float b, float c, float d) { return __norm(a, b, hypot(c, d)); }

float __tanh_of(float x) {
  float z = x * x, large = fmaf(__mufu_rcp(__mufu_ex2(fabsf(x) * (float)(2 * M_LOG2E)) + 1), -2, 1);
  return fabsf(x) < 0.6f ? fmaf(z * __horner(z, 0.015739666f, -0.052304886f, 0.1331523f,
      -0.3333274f), x, x) : copysignf(large, x);
}
double __tanh_of(double x) {
  double grown = expm1(2 * fabs(x));
  return copysign(fabs(x) > 20 ? 1 : grown * __reciprocal(grown + 2), x);
}
// Far out, e^x is taken as a square so that it cannot overflow before it is halved.
template <class T> T __sinh_of(T x) {
  bool far = fabs(x) > 80;
  T grown = expm1(far ? fabs(x) * T(0.5) : fabs(x));
  return copysign(far ? T(0.5) * grown * grown : T(0.5) * fma(grown, __reciprocal(grown + 1), grown), x);
}
template <class T> T __cosh_of(T x) {
  bool far = fabs(x) > 80;
  T power = __exp_of(far ? fabs(x) * T(0.5) : fabs(x));
  return far ? T(0.5) * power * power : T(0.5) * (power + __reciprocal(power));
}
template <class T> T __asinh_of(T x) {
  T a = fabs(x);
  bool far = a > T(0x1p30);
  return copysign(log1p(far ? a - 1 : a + a * a / (1 + sqrt(fma(a, a, T(1))))) + (far ? T(M_LN2) : 0), x);
}
template <class T> T __acosh_of(T x) {
  bool far = x > T(0x1p30);
  return x < 1 ? T(NAN) : log1p(far ? x - 1 : x - 1 + sqrt((x - 1) * (x + 1))) + (far ? T(M_LN2) : 0);
}
template <class T> T __atanh_of(T x) { return copysign(T(0.5) * log1p(2 * fabs(x) / (1 - fabs(x))), x); }
EACH_ONE(tanh) EACH_ONE(sinh) EACH_ONE(cosh) EACH_ONE(asinh) EACH_ONE(acosh) EACH_ONE(atanh)
