// fill float payoff: 0
#include <stdint.h>
struct Pcg {
  uint64_t state, inc;
  __device__ Pcg(uint64_t seed, uint64_t stream = 1) : state{0u}, inc{stream << 1u | 1u} { next(); state += seed; next(); }
  __device__ uint32_t next() {
    uint64_t old = state;
    state = old * 6364136223846793005ULL + inc;
    uint32_t x = ((old >> 18u) ^ old) >> 27u, rot = old >> 59u;
    return (x >> rot) | (x << ((-rot) & 31));
  }
  __device__ float uniform() { union { uint32_t u; float f; } v; v.u = (next() >> 9) | 0x3f800000u; return 2.0f - v.f; }
  __device__ float2 normal() {
    float r = sqrtf(-2.f * logf(uniform())); float a = 2.f * uniform();
    return {r * cospif(a), r * sinpif(a)};
  }
};
struct Option { float spot = 100, strike = 100, rate = 0.05f, vol = 0.2f, years = 1; int steps = 8; };
__global__ void price(Option o, float* payoff) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  Pcg rng(42, id);
  const float dt = o.years / o.steps;
  float s = o.spot, mean = 0;
  for (int t = 0; t < o.steps; t += 2) {
    auto [a, b] = rng.normal();
    s *= exp((o.rate - 0.5 * o.vol * o.vol) * 2 * dt + o.vol * sqrt(dt) * (a + b));
    mean += s;
  }
  payoff[id] = expf(-o.rate * o.years) * fmaxf(mean * 2 / o.steps - o.strike, 0);
}
int main() { float* payoff; cudaMalloc(&payoff, 256 * sizeof(float)); Option o; o.strike = 95; price<<<2, 128>>>(o, payoff); }
