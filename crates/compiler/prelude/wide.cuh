// 128-bit integers, as pairs of 64-bit ones.

template <bool is_signed> struct alignas(16) __wide {
  unsigned long low, high;
  __wide() = default;
  __wide(unsigned long low, unsigned long high) : low(low), high(high) {}
  __wide(const __wide<!is_signed>& other) : low(other.low), high(other.high) {}
  template <class T, class = std::enable_if_t<std::is_integral_v<T>>> __wide(T x) : low(x), high(x < 0 ? -1 : 0) {}

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>> operator T() const {
    __wide size = is_negative() ? -*this : *this;
    if constexpr (std::is_same_v<T, bool>) return low | high;
    else if constexpr (std::is_integral_v<T>) return low;
    else return (is_negative() ? -1 : 1) * (size.high * 0x1p64 + size.low);
  }
  bool is_negative() const { return is_signed && (long)high < 0; }

  __wide operator~() const { return {~low, ~high}; }
  __wide operator-() const { return ~*this + 1; }
  __wide& operator++() { return *this += 1; }
  __wide& operator--() { return *this -= 1; }
  friend __wide operator&(__wide a, __wide b) { return {a.low & b.low, a.high & b.high}; }
  friend __wide operator|(__wide a, __wide b) { return {a.low | b.low, a.high | b.high}; }
  friend __wide operator^(__wide a, __wide b) { return {a.low ^ b.low, a.high ^ b.high}; }
  friend __wide operator+(__wide a, __wide b) { return {a.low + b.low, a.high + b.high + (a.low + b.low < a.low)}; }
  friend __wide operator-(__wide a, __wide b) { return {a.low - b.low, a.high - b.high - (a.low < b.low)}; }
  friend __wide operator*(__wide a, __wide b) {
    return {a.low * b.low, __umul64hi(a.low, b.low) + a.low * b.high + a.high * b.low};
  }
  friend __wide operator<<(__wide a, int n) {
    return n < 64 ? __wide(a.low << n, a.high << n | a.low >> 1 >> 63 - n) : __wide(0, a.low << n - 64);
  }
  friend __wide operator>>(__wide a, int n) {
    unsigned long sign = -(long)a.is_negative();
    if (n >= 64) a = {a.high, sign}, n -= 64;
    return {a.low >> n | a.high << 1 << 63 - n, a.high >> n | sign << 1 << 63 - n};
  }
  friend bool operator==(__wide a, __wide b) { return a.low == b.low && a.high == b.high; }
  friend bool operator<(__wide a, __wide b) {
    return a.high == b.high ? a.low < b.low : is_signed ? (long)a.high < (long)b.high : a.high < b.high;
  }
  friend bool operator!=(__wide a, __wide b) { return !(a == b); }
  friend bool operator>(__wide a, __wide b) { return b < a; }
  friend bool operator<=(__wide a, __wide b) { return !(b < a); }
  friend bool operator>=(__wide a, __wide b) { return !(a < b); }
  friend __wide min(__wide a, __wide b) { return b < a ? b : a; }
  friend __wide max(__wide a, __wide b) { return a < b ? b : a; }

  // Long division, a bit at a time. The dividend becomes the remainder.
  static __wide divide(__wide& a, __wide b) {
    __wide<false> bits = a.is_negative() ? -a : a, divisor = b.is_negative() ? -b : b, rest = 0;
#pragma unroll 1
    for (int pass = 0; pass < 128; pass++) {
      rest = rest << 1 | bits >> 127, bits = bits << 1;
      if (rest >= divisor) rest = rest - divisor, bits.low++;
    }
    bool differ = a.is_negative() != b.is_negative();
    a = a.is_negative() ? -rest : rest;
    return differ ? -bits : bits;
  }
  friend __wide operator/(__wide a, __wide b) { return divide(a, b); }
  friend __wide operator%(__wide a, __wide b) { return divide(a, b), a; }

#define EACH_UPDATE(symbol) template <class T> __wide& operator symbol##=(T other) { return *this = *this symbol other; }
  EACH_UPDATE(+) EACH_UPDATE(-) EACH_UPDATE(*) EACH_UPDATE(/) EACH_UPDATE(%) EACH_UPDATE(&) EACH_UPDATE(|) EACH_UPDATE(^)
  EACH_UPDATE(<<)
  template <class T> __wide& operator>>=(T other) { return *this = *this >> other; }
};
typedef __wide<true> __int128_t;
typedef __wide<false> __uint128_t;
