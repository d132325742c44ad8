// fill float flock: rand(i) * 10
// fill float next: 0
#include <cmath>
#include <random>
struct Vec2 {
    float x = 0.f, y = 0.f;
    __host__ __device__ Vec2() {};
    __host__ __device__ Vec2(float x, float y) { this->x = x; this->y = y; }
    __device__ void operator+=(Vec2 const &o) { x += o.x; y += o.y; }
    __device__ void operator/=(float s) { x /= s; y /= s; }
    __device__ Vec2 operator-(Vec2 const &o) const { return Vec2(x - o.x, y - o.y); }
    __device__ float length() const { return hypotf(x, y); }
    __device__ friend Vec2 operator*(float s, Vec2 const &v) { return Vec2{s * v.x, s * v.y}; }
};
struct Boid { Vec2 pos, vel; };
namespace config { constexpr float radius{3.0f}; constexpr auto maxSpeed = 6.f; }
__device__ Vec2 limit(Vec2 v, float most = config::maxSpeed) { return v.length() > most ? (most / v.length()) * v : v; }
__global__ void steer(const Boid *flock, Boid *next, size_t n) {
    size_t i = threadIdx.x;
    if (!(i < n)) return;
    Boid me = flock[i];
    Vec2 centre, heading;
    unsigned neighbours{0};
    for (size_t j = 0; j < n; j++) {
        if (j == i || (flock[j].pos - me.pos).length() >= config::radius) continue;
        centre += flock[j].pos; heading += flock[j].vel; ++neighbours;
    }
    if (neighbours) { centre /= neighbours; heading /= neighbours; me.vel += 0.01 * (centre - me.pos); me.vel += .125f * (heading - me.vel); }
    me.pos += me.vel = limit(me.vel);
    next[i] = me;
}
int main() { std::mt19937 rng{1}; std::uniform_real_distribution<float> uniform(0, 1); const size_t n = 40; Boid *flock, *next;
    cudaMalloc(&flock, n * sizeof(Boid)); cudaMalloc(&next, n * sizeof(Boid)); steer<<<1, 64>>>(flock, next, n); }
