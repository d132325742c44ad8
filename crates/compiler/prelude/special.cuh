// The error and gamma functions.

// Beyond 1 the polynomial gives the logarithm of what is missing from 1. The two share their multiply-adds.
float __erf_of(float x) {
  bool far = fabsf(x) >= 1;
  float size = fminf(fabsf(x), 3.95f), u = far ? size : x * x, factor = far ? -size : x;
  float tail = __horner(u, far ? 2.1406258e-05f : 7.919902e-05f, far ? -0.00051834487f : -0.0008030654f,
      far ? 0.005471639f : 0.005190726f, far ? -0.034746185f : -0.026855124f, far ? 0.15381563f : 0.11283618f,
      far ? 0.91599226f : -0.3761263f, far ? 0.6283803f : 0.12837917f);
  float result = fmaf(tail, factor, factor);
  if (far) result = copysignf(1 - __mufu_ex2(result), x);
  return result;
}
double __erf_of(double x) {
  if (fabs(x) >= 1) return copysign(1 - erfc(fabs(x)), x);
  return fma(__horner(x * x, -7.783070422855495e-10, 1.3712627928136303e-08, -1.6206608148777194e-07,
      1.6447154840687233e-06, -1.4924712507297618e-05, 0.00012055293465100817, -0.0008548325919647471,
      0.005223977605728959, -0.026866170643026568, 0.11283791670943219, -0.3761263890318347, 0.12837916709551256), x, x);
}

// (1 + 2x) e^(x^2) erfc(x), of q = (x - 4) / (x + 4).
float __erfc_factor(float q) {
  return __horner(q, 0.0045923204f, -0.017726908f, 0.036794845f, -0.06576835f, 0.093925364f, -0.1011191f, 0.06807316f,
      0.015384531f, -0.13962041f, 1.232995f);
}
double __erfc_factor(double q) {
  return __horner(q, -1.6044324795100662e-09, -1.3073972347014391e-08, -7.869155212872635e-09, 1.1364076392438939e-07,
      6.204679817213433e-08, -8.33084688238366e-07, 3.026929706991896e-07, 5.716490585335853e-06,
      -1.1225944622631914e-05, -2.4402602689360073e-05, 0.00015062281030480787, -0.00019925564946939695,
      -0.0007577735117608689, 0.005031969777482277, -0.016197734027404397, 0.037167515560608516, -0.06633036581505612,
      0.0937328349968783, -0.10103906603613737, 0.06809705425473579, 0.01537965210261477, -0.1396211168405629,
      1.2329951186255526);
}
template <class T> T __erfc_of(T x) {
  constexpr T most = __single<T> ? 10.5 : 28;
  T size = fabs(x) > most ? most : fabs(x), square = __unfused_product(size, size), decay = __exp_of(-square);
  T factor = __erfc_factor(fma(2 * size, __reciprocal(size + 4), T(-1))) * __reciprocal(fma(size, T(2), T(1)));
  T tail = factor * fma(fma(-size, size, square), decay, decay);
  return x < 0 ? 2 - tail : tail;
}
// The rounding of its argument is made up for, since the tail falls steeply.
template <class T> T __normcdf_of(T x) {
  constexpr T scale = -M_SQRT1_2, scale_low = __single<T> ? -1.21016175e-8 : 4.833646656726457e-17;
  T high = __unfused_product(x, scale), low = fma(x, scale_low, fma(x, scale, -high)), half = T(0.5) * erfc(high);
  return high > 1 && high < 30 ? fma(-2 * high * low, half, half) : half;
}

// Of x, given also 1 - |x| exactly. The polynomials are in w = -log(1 - x^2), as Giles has them.
template <class T> T __inverse_erf(T x, T rest) {
  float w = -log(rest * (2 - rest)), y;
  if (w < 5) {
    y = fabs(x) * __horner(w - 2.5f, 2.4250921e-08f, 3.425585e-07f, -3.4769234e-06f, -4.3840355e-06f, 0.00021841048f,
        -0.0012537471f, -0.0041775f, 0.24664076f, 1.5014094f);
  } else {
    y = sqrtf(w) * __horner(rsqrtf(w) - 0.25f, -606.0112f, 155.32095f, 36.38336f, -3.852261f, -4.574833f, 0.92449003f,
        -0.8597253f, 0.5532263f, 0.080174096f, -0.19819497f, 0.9599459f);
  }
  T root = y;
  if constexpr (!__single<T>) {
#pragma unroll 1
    for (int pass = 0; pass < 3 && root < 26; pass++)
      root -= (root < 0.5 ? erf(root) - fabs(x) : rest - erfc(root)) * exp(root * root) * (1 / M_2_SQRTPI);
  }
  return copysign(rest == 0 ? T(INFINITY) : root, x);
}
template <class T> T __erfinv_of(T x) { return __inverse_erf(x, 1 - fabs(x)); }
template <class T> T __erfcinv_of(T x) { return __inverse_erf(1 - x, x > 1 ? 2 - x : x); }
template <class T> T __normcdfinv_of(T x) { return T(-M_SQRT2) * erfcinv(2 * x); }
EACH_ONE(erf) EACH_ONE(erfc) EACH_ONE(normcdf) EACH_ONE(erfinv) EACH_ONE(erfcinv) EACH_ONE(normcdfinv)

// Raises x to 12 or more, gives the product of the steps, and leaves the tail of Stirling's series in `series`.
double __stirling(double& x, double& series) {
  double product = 1;
  for (; x < 12; x++) product *= x;
  double inverse = 1 / x;
  series = inverse * __horner(inverse * inverse, 1.0 / 156, -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12);
  return product;
}
template <class T> T __tgamma_of(T given) {
  if (given <= 0 && given == trunc(given)) return given == 0 ? 1 / given : T(NAN);
  double x = fmin(fabs((double)given), 200.0), series, product = __stirling(x, series), root = pow(x, x / 2 - 0.25);
  double gamma = root * exp(-x) * root * (2.5066282746310007 * exp(series)) / product;
  return given > 0 ? gamma : -M_PI / (given * sinpi((double)given) * gamma);
}
template <class T> T __lgamma_of(T given) {
  if (isinf(given) || (given <= 0 && given == trunc(given))) return INFINITY;
  if (given == 1 || given == 2) return 0;
  double x = fabs(given), series, product = __stirling(x, series);
  double logarithm = fma(x - 0.5, log(x) - 1, 0.4189385332046727 + series) - log(product);
  return given > 0 ? logarithm : log(M_PI / fabs(given * sinpi((double)given))) - logarithm;
}
EACH_ONE(tgamma) EACH_ONE(lgamma)
