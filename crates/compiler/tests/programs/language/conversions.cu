// fill double out: 0
// `one` is 1, which the compiler cannot know.
#include <climits>
#include <cstdint>
#include <cuda_fp16.h>
#define PUT(...) *out++ = (double)(__VA_ARGS__)
enum Wide : long long { BIG = 1ll << 40, BIGGER };
enum Plain { A = -2, B, C = B + 10 };
__global__ void conversions(double* out, int one) {
  PUT(-one < 1u); PUT(-one < 1l); PUT((unsigned char)(200 * one) + (unsigned char)100); PUT((char)(200 * one));
  PUT((short)(70000 * one)); PUT((unsigned short)-one); PUT(-7 * one / 2); PUT(-7 * one % 3); PUT(7u * one / -2);
  PUT(-one >> 1); PUT((unsigned)-one >> 31); PUT(1ll * one << 40); PUT((uint8_t)one << 8); PUT(~(uint8_t)one);
  PUT(one * 0.1f == one * 0.1); PUT(one * 0.1f); PUT((float)(16777217 * one)); PUT((int)(-2.7f * one)); PUT((bool)(0.5 * one));
  PUT((unsigned)(3e9f * one)); PUT((long long)(-1e15 * one)); PUT((float)(ULLONG_MAX * one)); PUT((double)(0x80000000 * one));
  PUT(sizeof(one * 0.5)); PUT(sizeof('a' + 'b')); PUT(sizeof(true ? 1 : 1.f)); PUT(sizeof(2147483648)); PUT(sizeof "four");
  PUT(010 + 0x10 + 0b10 + 1'000); PUT('\n' + '\x41' + '\101' + '\0'); PUT(1e2f + .5 + 0x1.8p1); PUT("abc"[one]);
  PUT(BIGGER * one); PUT(C + B * one); PUT(sizeof(Wide)); PUT((Plain)one == 1); PUT(!one + !!(5 * one)); PUT(true + true);
  char c = 127; c += one; PUT(c);
  unsigned char u = 0; u -= one; PUT(u); PUT(u++); PUT(u); PUT(--u);
  int i = 10; i *= 0.55 * one; PUT(i); i /= -2; PUT(i); i <<= 3ll; PUT(i); i %= 5u; PUT(i); i ^= i; PUT(i);
  bool b = 2 * one; b += 1; PUT(b); b ^= true; PUT(b);
  float f = 1; f /= 3 * one; PUT(f); f++; PUT(f); f += 1e-9; PUT(f);
  PUT(one ? -1 : 1u); PUT((one, 2, 3)); PUT(one && i++ || i--); PUT(i); PUT(one > 0 > 0); PUT(-(unsigned)one); PUT(+c);
  float nan = 0.f * one / (one - 1); PUT(nan != nan); PUT(nan < 1); PUT(!(nan >= 1)); PUT((bool)nan); PUT(1 / (-0.f * one) < 0);
  half h = 1.5f * one, k = __float2half(0.1f); PUT(h * k); PUT(h / k); PUT(h - k); PUT(-h); PUT(h > k); h += k; PUT(h); PUT((int)h);
  int a[4] = {1, 2}, *p = a + 3; PUT(p - a); PUT(p[-2]); PUT(one[a]); PUT(p > a); PUT(*--p); PUT((char*)p - (char*)a); PUT(!p);
  PUT(__float_as_int(1.f * one)); PUT(*(float*)&(i = 0x40490fdb)); PUT(static_cast<int>(2.9 * one)); PUT(int(3.9f) + unsigned(one) + float{});
}
int main() { double* out; cudaMalloc(&out, 100 * 8); conversions<<<1, 1>>>(out, 1); }
