// fill double out: 0
#include <cuda_fp16.h>
#define PUT(...) *out++ = (double)(__VA_ARGS__)
__global__ void intrinsics(double* out, int one) {
  unsigned u = 0x80f0a500u * one; long long l = 0x123400000000ll * one; float f = 2.5f * one, third = 1.f / (3 * one);
  PUT(__popc(u)); PUT(__clz(one)); PUT(__clz(one - 1)); PUT(__ffs(u)); PUT(__ffs(one - 1)); PUT(__brev(u)); PUT(__popcll(l)); PUT(__clzll(l)); PUT(__ffsll(l)); PUT(__brevll(l));
  PUT(__byte_perm(u, 0x11223344, 0x7531)); PUT(__funnelshift_l(u, 1, 36)); PUT(__funnelshift_r(u, 1, 4)); PUT(__funnelshift_rc(u, 7, 40 * one)); PUT(__fns(u, 0, 3));
  PUT(__mulhi(u, 77)); PUT(__umulhi(u, 77)); PUT(__umul64hi(l, l)); PUT(__mul64hi(-l, l)); PUT(__mul24(u, 3)); PUT(__umul24(u, 3)); PUT(__sad(-5 * one, 4, 1)); PUT(__rhadd(one, 4));
  PUT(__dp4a((int)u, 0x01020304, 5)); PUT(__dp4a(u, 0x01020304u, 5u)); PUT(min(-one, 1u)); PUT(max(one, -2)); PUT(abs(-l)); PUT(max(f, 3.0)); PUT(fminf(f, NAN));
  PUT(__float2int_rn(f)); PUT(__float2int_ru(f)); PUT(__float2int_rd(-f)); PUT(__float2uint_rz(-f)); PUT(__double2ll_rn(3.5 * one)); PUT(__int2float_ru(16777217 * one) - 16777216);
  PUT((__fadd_ru(third, 1e-9f) - third) * 1e9); PUT((__fmul_rd(third, 3) - 1) * 1e9); PUT(__fmaf_rn(third, 3, -1) * 1e9); PUT((__double2float_rd(0.1 * one) - 0.1) * 1e9); PUT(__saturatef(f));
  PUT(roundf(-f)); PUT(rintf(f)); PUT(truncf(-f)); PUT(ceil(-f)); PUT(lroundf(f)); PUT(lrintf(f)); PUT(copysignf(f, -0.f)); PUT(signbit(-f) != 0); PUT(isinf(f / 0) != 0);
  int exponent; float whole; PUT(frexpf(f * 8, &exponent)); PUT(exponent); PUT(modff(-f, &whole)); PUT(whole); PUT(ilogbf(f)); PUT((nextafterf(f, 3) - f) * 1e9);
  PUT(__double2hiint(1.0 * one)); PUT(__hiloint2double(0x40000000 * one, 0)); PUT(sqrt(4 * one)); PUT(sizeof(sqrt(4))); PUT(sizeof(sqrt(f))); PUT(pow(2, 10 * one));
  half2 h = __floats2half2_rn(f, -third), k = __float2half2_rn(2);
  PUT(__high2float(__hfma2(h, k, h))); PUT(__low2float(h - k)); PUT(__half22float2(__lowhigh2highlow(h)).y); PUT(__habs(h.y)); PUT(__hlt(h.y, h.x)); PUT(__half_as_ushort(hsqrt(k.x)));
  PUT(__half2int_rn(h.x)); PUT(__float2half_rz(third * 2)); PUT(__hmax(h.x, k.x));
  PUT(rintf(1e4f * __expf(third))); PUT(rintf(1e4f * __logf(f))); PUT(rintf(1e4f * __powf(f, third))); PUT(rintf(1e4f * __tanf(third))); PUT(rintf(1e4f * __fdividef(1, f)));
  PUT(normcdf(-2.0 * one)); PUT(normcdfinv(0.01 * one)); PUT(erfcinv(1e-30 * one)); PUT(sinpi(0.3 * one)); PUT(cospi(1e9 + third)); PUT(rnorm3d(1, 2, 2 * one)); PUT(lgamma(-2.5 * one));
}
int main() { double* out; cudaMalloc(&out, 90 * 8); intrinsics<<<1, 1>>>(out, 1); }
