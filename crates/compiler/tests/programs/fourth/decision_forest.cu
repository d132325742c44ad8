// fill float samples: rand(i)
// fill int votes: 0
#include <cstdint>
struct __align__(8) Node { float threshold; short feature; char left, right; };
struct Tree { Node nodes[5]; };
__device__ Tree forest[] = {
  {{{0.5f, 0, 1, 2}, {0.3f, 1, 3, 4}, {0, -1}, {0, -2}, {0, -3}}},
  {{{0.7f, 2, 1, 2}, {0, -3}, {0.2f, 3, 3, 4}, {0, -1}, {0, -2}}},
  {{{0.1f, 3, 1, 2}, {0, -1}, {0.6f, 0, 3, 4}, {0, -2}, {0, -1}}},
};
#define COUNT_OF(a) (sizeof(a) / sizeof((a)[0]))
__device__ int predict(const Tree &tree, const float *x) {
  const Node *n = &tree.nodes[0];
  for (; n->feature >= 0; n = tree.nodes + (x[n->feature] <= n->threshold ? n->left : n->right)) {}
  return ~n->feature;
}
__global__ void classify(const float *samples, int *votes, int count) {
  const int i = threadIdx.x + blockDim.x * blockIdx.x;
  if (i >= count) return;
  int tally[3] = {0, 0, 0}, *best = tally;
  for (unsigned t = 0; t < COUNT_OF(forest); t++) tally[predict(forest[t], samples + 4 * i)]++;
  for (int *p = tally + 1; p < tally + 3; p++) if (*p > *best) best = p;
  votes[i] = int(best - tally);
}
int main() { float *samples; int *votes; cudaMalloc(&samples, 90 * 16); cudaMalloc(&votes, 90 * 4); classify<<<3, 32>>>(samples, votes, 90); }
