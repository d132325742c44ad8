float expf(float x) {
  if constexpr (__fast_math) return __expf(x);
  float shifted = __fmaf_rd(__saturatef(fmaf(x, (float)(M_LOG2E / 252), 0.5f)), 252, 0x1.8p23f + 1);
  float rest = fmaf(x, 1.442695022f, -(shifted - (0x1.8p23f + 127)));
  rest = fmaf(x, 1.925963033e-8f, rest);
  return __int_as_float(__float_as_int(shifted) << 23) * __mufu_ex2(rest);
}
float logf(float x) { return __logf(x); }
