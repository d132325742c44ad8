// The types and functions of cuComplex.h.

#define EACH_COMPLEX(Complex, Pair, T, f)                                                                   \
  typedef Pair Complex;                                                                                     \
  Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; }                                 \
  T cuCreal##f(Complex z) { return z.x; }                                                                   \
  T cuCimag##f(Complex z) { return z.y; }                                                                   \
  T cuCabs##f(Complex z) { return hypot(z.x, z.y); }                                                        \
  Complex cuConj##f(Complex z) { return {z.x, -z.y}; }                                                      \
  Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                                \
  Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                                \
  Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }        \
  Complex cuCfma##f(Complex a, Complex b, Complex c) { return cuCadd##f(cuCmul##f(a, b), c); }              \
  Complex cuCdiv##f(Complex a, Complex b) {                                                                 \
    T scale = 1 / (fabs(b.x) + fabs(b.y));                                                                  \
    Complex unit = {b.x * scale, -b.y * scale}, product = cuCmul##f({a.x * scale, a.y * scale}, unit);      \
    T inverse = 1 / (unit.x * unit.x + unit.y * unit.y);                                                    \
    return {product.x * inverse, product.y * inverse};                                                      \
  }
EACH_COMPLEX(cuFloatComplex, float2, float, f)
EACH_COMPLEX(cuDoubleComplex, double2, double, )

typedef float2 cuComplex;
float2 make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
double2 cuComplexFloatToDouble(float2 z) { return {z.x, z.y}; }
float2 cuComplexDoubleToFloat(double2 z) { return {(float)z.x, (float)z.y}; }
