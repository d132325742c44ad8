// Sines, tangents and their inverses.

// The bits of 2 / pi, after a word of zeros.
__device__ const unsigned long __two_over_pi[] = {0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab};

// Payne and Hanek's reduction: only 192 bits of 2 / pi bear on the fraction of a turn.
double __reduce_far_angle(double x, int& quadrant) {
  unsigned long bits = __double_as_longlong(x), whole = bits & (1ul << 52) - 1 | 1ul << 52, high = 0, low = 0, carry = 0;
  int first = (bits >> 52 & 2047) - 1013, shift = first & 63;
#pragma unroll 1
  for (const unsigned long *start = __two_over_pi + (first >> 6), *word = start + 2; word >= start; word--) {
    unsigned long window = word[0] << shift | word[1] >> 1 >> 63 - shift;
    low = high;
    high = whole * window + carry;
    carry = __umul64hi(whole, window) + (high < carry);
  }
  quadrant = high + (1ul << 61) >> 62;
  double rest = fma((double)(low << 2), 0x1p-64, (double)(long)(high << 2 | low >> 62)) * (M_PI_2 * 0x1p-64);
  if (x < 0) quadrant = -quadrant, rest = -rest;
  return isinf(x) ? NAN : rest;
}

// What is left after the nearest multiple of pi / 2, which is in three parts.
float __reduce_angle(float x, int& quadrant) {
  quadrant = __float2int_rn(x * (float)M_2_PI);
  float turns = quadrant, rest = fmaf(turns, 1.7151245e-15f, fmaf(turns, 4.371139e-8f, fmaf(turns, -1.5707964f, x)));
  if (fabsf(x) >= 1e5f) rest = __reduce_far_angle(x, quadrant);
  return rest;
}
double __reduce_angle(double x, int& quadrant) {
  quadrant = __double2int_rn(x * M_2_PI);
  double turns = quadrant, rest = fma(turns, 1.4973849048591698e-33, fma(turns, -6.123233995736766e-17, fma(turns, -M_PI_2, x)));
  if (fabs(x) >= 0x1p31) rest = __reduce_far_angle(x, quadrant);
  return rest;
}
template <class T> T __reduce_half_turns(T x, int& quadrant) {
  x = fma(rint(x * T(0.5)), T(-2), x);
  T quarters = rint(x + x), rest = fma(quarters, T(-0.5), x);
  quadrant = quarters;
  return fma(rest, T(M_PI), rest * T(__single<T> ? -8.742278e-8 : 1.2246467991473532e-16));
}

// The two polynomials share their multiply-adds, and the quadrant selects the coefficients.
float __sine_tail(float z, bool odd) {
  return __horner(z, odd ? 2.4430203e-05f : 0, odd ? -0.0013887299f : -0.00019514986f,
      odd ? 0.041666646f : 0.008332174f, odd ? -0.5f : -0.16666655f);
}
double __sine_tail(double z, bool odd) {
  return __horner(z, odd ? -1.1357583233803402e-11 : 0, odd ? 2.0875686122266394e-09 : 1.5897009689228265e-10,
      odd ? -2.755731410259332e-07 : -2.505077321492255e-08, odd ? 2.4801587288715735e-05 : 2.755731388176859e-06,
      odd ? -0.001388888888887309 : -0.0001984126983071741, odd ? 0.041666666666666595 : 0.008333333333324205,
      odd ? -0.5 : -0.16666666666666644);
}
template <class T> T __sine(T rest, int quadrant) {
  T z = rest * rest, first = quadrant & 1 ? T(1) : rest, sine = fma(__sine_tail(z, quadrant & 1), fma(z, first, T(0)), first);
  if (quadrant & 2) sine = 0 - sine;
  return sine;
}

#define EACH_SINE(suffix, reduce)                                        \
  template <class T> T __sin##suffix##_of(T x) {                         \
    int quadrant;                                                        \
    T rest = reduce(x, quadrant);                                        \
    return __sine(rest, quadrant);                                       \
  }                                                                      \
  template <class T> T __cos##suffix##_of(T x) {                         \
    int quadrant;                                                        \
    T rest = reduce(x, quadrant);                                        \
    return __sine(rest, quadrant + 1u);                                  \
  }                                                                      \
  template <class X, class T> void sincos##suffix(X x, T* sine, T* cosine) { \
    int quadrant;                                                        \
    T rest = reduce((T)x, quadrant), of_rest = __sine(rest, 0), across = __sine(rest, 1); \
    T s = quadrant & 1 ? across : of_rest, c = quadrant & 1 ? of_rest : across; \
    *sine = quadrant & 2 ? -s : s, *cosine = quadrant + 1u & 2 ? -c : c; \
  }
EACH_SINE(, __reduce_angle)
EACH_SINE(pi, __reduce_half_turns)
void sincosf(float x, float* sine, float* cosine) {
  if constexpr (__fast_math) __sincosf(x, sine, cosine);
  else sincos(x, sine, cosine);
}
void sincospif(float x, float* sine, float* cosine) { sincospi(x, sine, cosine); }

float __tan_of(float x) {
  int quadrant;
  float rest = __reduce_angle(x, quadrant), z = rest * rest;
  float tangent = fmaf(__horner(z, 0.009435191f, 0.0030980222f, 0.024391567f, 0.05344285f, 0.13338034f,
      0.33333212f), z * rest, rest);
  return quadrant & 1 ? __mufu_rcp(-tangent) : tangent;
}
double __tan_of(double x) {
  double sine, cosine;
  sincos(x, &sine, &cosine);
  return sine * __reciprocal(cosine);
}
EACH_FAST(sin) EACH_FAST(cos) EACH_FAST(tan) EACH_ONE(sinpi) EACH_ONE(cospi)

// (f(x) / x - 1) / z, where z is x^2: up to 1 for the arc tangent, and up to 0.314 for the arc sine.
float __atan_tail(float z) {
  return __horner(z, 0.0030733922f, -0.016999569f, 0.04427901f, -0.076467074f, 0.1071271f, -0.14223686f, 0.19995451f,
      -0.33333233f);
}
double __atan_tail(double z) {
  return __horner(z, -2.182182688661792e-05, 0.00023812120391288288, -0.0012313072890456794, 0.0040390237975551965,
      -0.009525210796477742, 0.0174370116309483, -0.02628939607245561, 0.03442318969665702, -0.04113646454619342,
      0.046835305648007856, -0.05242592078191004, 0.058782044986499894, -0.06666039666877512, 0.07692239117870157,
      -0.09090903926606736, 0.11111110862688253, -0.1428571427897679, 0.1999999999991938, -0.33333333333333126);
}
float __asin_tail(float z) { return __horner(z, 0.049577735f, 0.01977515f, 0.04634387f, 0.07488876f, 0.16666879f); }
double __asin_tail(double z) {
  return __horner(z, 0.052104221733560066, -0.05493733181514708, 0.04781911885827653, -0.00795369998598972,
      0.014121459159363697, 0.010757649848694205, 0.014064327539433015, 0.017344298686080166, 0.022372632616173376,
      0.030381928074112555, 0.04464285745555639, 0.07499999999737497, 0.16666666666667163);
}

template <class T> T __atan_of(T x) {
  T size = fabs(x), ratio = size > 1 ? __reciprocal(fmin(size, T(0x1p100))) : size, z = ratio * ratio;
  T angle = fma(z * __atan_tail(z), ratio, ratio);
  return copysign(size > 1 ? T(M_PI_2) - angle : angle, x);
}
template <class T> T __atan2_of(T y, T x) {
  T least = fmin(fabs(x), fabs(y)), most = fmax(fabs(x), fabs(y)), ratio = least == most ? T(most != 0) : least / most;
  T z = ratio * ratio, angle = fma(z * __atan_tail(z), ratio, ratio);
  if (fabs(y) > fabs(x)) angle = T(M_PI_2) - angle;
  if (signbit(x)) angle = T(M_PI) - angle;
  return x != x || y != y ? x + y : copysign(angle, y);
}
float __root(float x) {
  float inverse = __mufu_rsq(x), root = x * inverse;
  return x == 0 ? 0 : fmaf(fmaf(-root, root, x), 0.5f * inverse, root);
}
double __root(double x) { return sqrt(x); }
// Near 1 it gives half the arc cosine.
template <class T> T __arc(T size) {
  T x = size > T(0.56) ? __root(fma(size, T(-0.5), T(0.5))) : size, z = x * x;
  return fma(z * __asin_tail(z), x, x);
}
template <class T> T __asin_of(T x) {
  T angle = __arc(fabs(x));
  return copysign(fabs(x) > T(0.56) ? fma(angle, T(-2), T(M_PI_2)) : angle, x);
}
template <class T> T __acos_of(T x) {
  T angle = copysign(__arc(fabs(x)), x);
  return fabs(x) > T(0.56) ? fma(angle, T(2), x < 0 ? T(M_PI) : T(0)) : T(M_PI_2) - angle;
}
EACH_ONE(atan) EACH_TWO(atan2) EACH_ONE(asin) EACH_ONE(acos)
