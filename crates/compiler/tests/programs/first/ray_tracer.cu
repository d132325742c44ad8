// fill float frame: 0
#include <iostream>
#include <cfloat>
#include <math.h>
class vec3 {
public:
    __host__ __device__ vec3() {}
    __host__ __device__ vec3(float a, float b, float c) { e[0] = a; e[1] = b; e[2] = c; }
    __host__ __device__ inline float y() const { return e[1]; }
    __host__ __device__ inline vec3 operator-() const { return vec3(-e[0], -e[1], -e[2]); }
    __host__ __device__ inline float operator[](int i) const { return e[i]; }
    __host__ __device__ inline float& operator[](int i) { return e[i]; };
    __host__ __device__ inline vec3& operator+=(const vec3 &v);
    __host__ __device__ inline float length() const { return sqrt(e[0]*e[0] + e[1]*e[1] + e[2]*e[2]); }
    float e[3];
};
inline std::ostream& operator<<(std::ostream &os, const vec3 &t) { return os << t.e[0]; }
__host__ __device__ inline vec3& vec3::operator+=(const vec3 &v) { for (int i = 0; i < 3; i++) (*this)[i] += v[i]; return *this; }
__host__ __device__ inline vec3 operator+(vec3 a, const vec3 &b) { return a += b; }
__host__ __device__ inline vec3 operator-(const vec3 &a, const vec3 &b) { return a + -b; }
__host__ __device__ inline vec3 operator*(float t, const vec3 &v) { return vec3(t*v[0], t*v[1], t*v[2]); }
__host__ __device__ inline vec3 operator/(vec3 v, float t) { return (1 / t) * v; }
__host__ __device__ inline float dot(const vec3 &a, const vec3 &b) { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2]; }
class ray {
    vec3 A, B;
public:
    __device__ ray(const vec3& a, const vec3& b) : A(a), B(b) {}
    __device__ vec3 origin() const { return A; }
    __device__ vec3 direction() const { return B; }
    __device__ vec3 at(float t) const { return A + t*B; }
};
__device__ bool hit(const vec3& centre, float radius, const ray& r, float& t) {
    vec3 oc = r.origin() - centre;
    float a = dot(r.direction(), r.direction()), b = dot(oc, r.direction());
    float d = b*b - a*(dot(oc, oc) - radius*radius);
    if (d <= 0.001f) return false;
    t = (-b - sqrtf(d)) / a;
    return t < FLT_MAX;
}
__device__ vec3 colour(const ray& r) {
    float t;
    if (hit(vec3(0, 0, -1), 0.5, r, t)) return 0.5f * (r.at(t) - vec3(0, 0, -1) + vec3(1, 1, 1));
    t = 0.5f * ((r.direction() / r.direction().length()).y() + 1.0f);
    return (1.0f - t) * vec3(1.0, 1.0, 1.0) + t * vec3(0.5, 0.7, 1.0);
}
__global__ void render(vec3 *frame, int max_x, int max_y, vec3 corner) {
    int i = threadIdx.x + blockIdx.x * blockDim.x, j = threadIdx.y + blockIdx.y * blockDim.y;
    if ((i >= max_x) || (j >= max_y)) return;
    ray r(vec3(0, 0, 0), corner + vec3(4 * float(i) / float(max_x), 2 * float(j) / max_y, 0));
    frame[j*max_x + i] = colour(r);
}
int main() {
    int nx = 40, ny = 20, tx = 8, ty = 8;
    std::cerr << "Rendering " << nx << "x" << ny << "\n";
    vec3 *frame;
    cudaMallocManaged((void **)&frame, nx*ny*sizeof(vec3));
    dim3 blocks(nx/tx+1, ny/ty+1), threads(tx, ty);
    render<<<blocks, threads>>>(frame, nx, ny, vec3(-2.0, -1.0, -1.0));
}
