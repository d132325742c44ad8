// fill unsigned keys: hash(i) % 300 + 1
// fill unsigned table: 0
// fill unsigned long long stats: 0
#include <cstdint>
struct KeyValue { uint32_t key; uint32_t value; };
constexpr uint32_t kCapacity = 1 << 9;
const uint32_t kEmpty = 0;
__device__ uint32_t hash(uint32_t k) { return (k * 2654435761u + 7) & (kCapacity - 1); }
__global__ void insert(KeyValue* table, const uint32_t* keys, unsigned int count, unsigned long long* stats)
{
    unsigned int id = blockIdx.x*blockDim.x + threadIdx.x;
    if (id < count) {
        uint32_t key = keys[id], slot = hash(key);
        while (true) {
            uint32_t prev = atomicCAS(&table[slot].key, kEmpty, key);
            if (prev == kEmpty || prev == key) {
                atomicMax(&table[slot].value, id);
                atomicAdd(stats + (prev == kEmpty), 1ULL << 20 | key);
                return;
            }
            slot = (slot + 1) & (kCapacity-1);
        }
    }
}
int main() {
    KeyValue* table; uint32_t* keys; unsigned long long* stats;
    cudaMalloc(&table, sizeof(KeyValue) * kCapacity); cudaMalloc(&keys, 4000); cudaMalloc(&stats, 16);
    insert<<<8, 128>>>(table, keys, 1000u, stats);
}
