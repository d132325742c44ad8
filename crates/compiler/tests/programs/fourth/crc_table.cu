// fill unsigned char data: hash(i)
// fill unsigned crcs: 0
#include <cstdint>
#include <cstddef>
template <uint32_t Polynomial> struct Crc {
  uint32_t table[256];
  constexpr Crc() : table{} {
    for (uint32_t n = 0; n < 256; ++n) { auto c = n; for (auto k = 8; k--;) c = c & 1 ? Polynomial ^ (c >> 1) : c >> 1; table[n] = c; }
  }
  __device__ uint32_t operator()(const uint8_t* first, const uint8_t* last) const {
    uint32_t c = UINT32_MAX;
    while (first != last) c = table[static_cast<uint8_t>(c ^ *first++)] ^ (c >> 8);
    return ~c;
  }
};
__constant__ constexpr Crc<0xEDB88320> crc32{};
static_assert(Crc<0xEDB88320>().table[1] == 0x77073096, "bad table");
__global__ void checksums(const uint8_t* data, ptrdiff_t chunk, uint32_t* crcs) { crcs[threadIdx.x] = crc32(data + threadIdx.x * chunk, data + (threadIdx.x + 1) * chunk); }
int main() { uint8_t* data; uint32_t* crcs; cudaMalloc(&data, 32 * 21); cudaMalloc(&crcs, 128); checksums<<<1, 32>>>(data, 21, crcs); }
