// Functions of integers and their bits. One with no body is a single operation.

#define EACH_ORDER(name)                              \
  int name(int, int);                                 \
  unsigned name(unsigned, unsigned);                  \
  long name(long, long);                              \
  unsigned long name(unsigned long, unsigned long);   \
  float name(float, float);                           \
  double name(double, double);                        \
  unsigned u##name(unsigned, unsigned);               \
  long ll##name(long, long);                          \
  unsigned long ull##name(unsigned long, unsigned long); \
  template <class A, class B> auto name(A a, B b) -> decltype(+a + +b) { \
    using Common = decltype(+a + +b);                 \
    if constexpr (sizeof(Common) < 4) return name((float)a, (float)b); \
    else return name((Common)a, (Common)b);           \
  }
EACH_ORDER(min)
EACH_ORDER(max)

int abs(int);
long abs(long);
float abs(float);
double abs(double);
long labs(long);
long llabs(long);

int __mulhi(int, int);
unsigned __umulhi(unsigned, unsigned);
long __mul64hi(long, long);
unsigned long __umul64hi(unsigned long, unsigned long);
int __mul24(int a, int b) { return (unsigned)(a << 8 >> 8) * (b << 8 >> 8); }
unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }
unsigned __sad(int a, int b, unsigned c) { return (unsigned)max(a, b) - min(a, b) + c; }
unsigned __usad(unsigned a, unsigned b, unsigned c) { return max(a, b) - min(a, b) + c; }

int __popc(unsigned);
int __clz(int);
unsigned __brev(unsigned);
int __ffs(int x) { return x ? __clz(__brev(x)) + 1 : 0; }
int __popcll(unsigned long x) { return __popc(x) + __popc(x >> 32); }
int __clzll(long x) { return x >> 32 ? __clz(x >> 32) : 32 + __clz(x); }
int __ffsll(long x) { return (int)x ? __ffs(x) : x ? 32 + __ffs(x >> 32) : 0; }
unsigned long __brevll(unsigned long x) { return (unsigned long)__brev(x) << 32 | __brev(x >> 32); }
int __builtin_popcount(unsigned x) { return __popc(x); }
int __builtin_clz(unsigned x) { return __clz(x); }
int __builtin_ctz(unsigned x) { return __clz(__brev(x)); }

// The position of the set bit that is `offset` set bits from `base`.
unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  for (int left = abs(offset); base < 32; base += offset > 0 ? 1 : -1)
    if (mask >> base & 1 && --left == 0) return base;
  return ~0u;
}

unsigned __byte_perm(unsigned, unsigned, unsigned selector);
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned count);
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned count);
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned count) { return count < 32 ? __funnelshift_l(low, high, count) : low; }
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned count) { return count < 32 ? __funnelshift_r(low, high, count) : high; }

int __dp4a(int a, int b, int c) {
  for (int shift = 0; shift < 32; shift += 8) c += (signed char)(a >> shift) * (signed char)(b >> shift);
  return c;
}
unsigned __dp4a(unsigned a, unsigned b, unsigned c) {
  for (int shift = 0; shift < 32; shift += 8) c += (a >> shift & 255) * (b >> shift & 255);
  return c;
}

void* memcpy(void* to, const void* from, size_t bytes) {
  for (size_t at = 0; at < bytes; at++) ((char*)to)[at] = ((const char*)from)[at];
  return to;
}
void* memset(void* to, int byte, size_t bytes) {
  for (size_t at = 0; at < bytes; at++) ((char*)to)[at] = byte;
  return to;
}
