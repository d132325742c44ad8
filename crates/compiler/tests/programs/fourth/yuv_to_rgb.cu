// fill unsigned char nv12: hash(i)
// fill unsigned char rgb: 0
#include <stdint.h>
typedef enum ColorSpace { BT601 = 0, BT709 = 1 } ColorSpace;
__constant__ float matrices[2][3][3] = {{{1.164f, 0, 1.596f}, {1.164f, -.392f, -.813f}, {1.164f, 2.017f, 0}}, {{1.164f, 0, 1.793f}, {1.164f, -.213f, -.533f}, {1.164f, 2.112f, 0}}};
union BGRA32 { uint32_t d; uchar4 v; struct { uint8_t b, g, r, a; } c; };
template<class T> __device__ static T Clamp(T x, T lower, T upper) { return x < lower ? lower : (x > upper ? upper : x); }
template<class Rgb, class Unit> __device__ inline Rgb convert(Unit y, Unit u, Unit v, ColorSpace space) {
    const int low = 1 << (sizeof(Unit) * 8 - 4), mid = 1 << (sizeof(Unit) * 8 - 1);
    float in[] = {float((int)y - low), float((int)u - mid), float((int)v - mid)};
    auto channel = [&](int k) { const float *m = matrices[space][k]; return (Unit)Clamp(fmaf(m[0], in[0], fmaf(m[1], in[1], m[2] * in[2])), 0.0f, 255.f); };
    Rgb rgb{};
    rgb.c.r = channel(0); rgb.c.g = channel(1); rgb.c.b = channel(2);
    return rgb;
}
template<class Unitx2, class Rgb, class RgbIntx2>
__global__ static void toRgb(uint8_t *nv12, int pitch, uint8_t *rgb, int height, ColorSpace space) {
    int x = (threadIdx.x + blockIdx.x * blockDim.x) * 2, y = threadIdx.y;
    Unitx2 l = *(Unitx2 *)(nv12 + x + y * pitch), ch = *(Unitx2 *)(nv12 + x + (height + y / 2) * pitch);
    *(RgbIntx2 *)(rgb + (x + y * pitch) * sizeof(Rgb)) = RgbIntx2 { convert<Rgb>(l.x, ch.x, ch.y, space).d, convert<Rgb>(l.y, ch.x, ch.y, space).d };
}
int main() { uint8_t *nv12, *rgb; cudaMalloc(&nv12, 32 * 12); cudaMalloc(&rgb, 32 * 8 * 4); toRgb<uchar2, BGRA32, uint2><<<2, dim3(8, 8)>>>(nv12, 32, rgb, 8, BT709); }
