// fill float pos: (i % 4 == 3) ? 1 : (i / 4 % 4) * (i % 4 == 0) + (i / 16 % 4) * (i % 4 == 1) + (i / 64) * (i % 4 == 2) + 0.1f * rand(i)
// fill float force: 0
inline __host__ __device__ float3 make_float3(float4 a) { return make_float3(a.x, a.y, a.z); }
inline __host__ __device__ float3 make_float3(float s) { return make_float3(s, s, s); }
inline __host__ __device__ float3 operator-(float3 a, float3 b) { return make_float3(a.x - b.x, a.y - b.y, a.z - b.z); }
inline __host__ __device__ float3 operator*(float3 a, float b) { return make_float3(a.x * b, a.y * b, a.z * b); }
inline __host__ __device__ void operator+=(float3 &a, float3 b) { a.x += b.x; a.y += b.y; a.z += b.z; }
inline __host__ __device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline __host__ __device__ float3 floorf(float3 v) { return make_float3(floorf(v.x), floorf(v.y), floorf(v.z)); }
struct Params { float box, cutoff2, epsilon; };
__constant__ Params params = {4.0f, 3.1f, 0.25f};
__global__ void forces(const float4 *pos, float4 *force, unsigned n) {
    extern __shared__ float4 tile[];
    unsigned i = __umul24(blockIdx.x, blockDim.x) + threadIdx.x;
    float3 me = make_float3(pos[i]), f = make_float3(0.0f);
    for (unsigned start = 0; start < n; start += blockDim.x) {
        tile[threadIdx.x] = pos[start + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (unsigned j = 0; j < blockDim.x; j++) {
            float3 d = me - make_float3(tile[j]);
            d = d - floorf(d * (1.0f / params.box) - make_float3(-0.5f)) * params.box;
            float r2 = dot(d, d);
            if (start + j == i || r2 > params.cutoff2) continue;
            float s2 = __frcp_rn(r2), s6 = s2 * s2 * s2;
            f += d * (24 * params.epsilon * s2 * s6 * (2 * s6 - 1));
        }
        __syncthreads();
    }
    force[i] = (float4){f.x, f.y, f.z, 0};
}
int main() { float4 *pos, *force; cudaMalloc(&pos, 64 * 16); cudaMalloc(&force, 64 * 16); forces<<<2, 32, 32 * sizeof(float4)>>>(pos, force, 64); }
