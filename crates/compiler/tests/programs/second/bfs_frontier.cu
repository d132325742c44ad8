// fill int offsets: 3 * i
// fill int edges: hash(i) % 200
// fill int level: i % 7 == 0 ? 2 : -1
// fill int found: 0
#include <bits/stdc++.h>
#include <cooperative_groups.h>
using namespace std;
using namespace cooperative_groups;
#define ll long long
#define rep(i, a, b) for (int i = (a); i < (b); ++i)
struct Graph { int n; int *offsets, *edges; __device__ int degree(int v) const { return offsets[v + 1] - offsets[v]; } };
__device__ int claim(int *counter) {
    coalesced_group g = coalesced_threads();
    int first;
    if (g.thread_rank() == 0) first = atomicAdd(counter, g.size());
    return g.shfl(first, 0) + g.thread_rank();
}
__global__ void expand(int n, int *offsets, int *edges, int *level, int depth, int *found) {
    Graph g{n, offsets, edges};
    ll v = this_grid().thread_rank();
    if (v < g.n && level[v] == depth)
        rep(k, 0, g.degree(v)) {
            int u = g.edges[g.offsets[v] + k];
            if (atomicCAS(&level[u], -1, depth + 1) == -1) atomicAdd(found + 1, claim(found));
        }
}
int main() {
    ios_base::sync_with_stdio(false);
    map<int, vector<pair<int, int>>> unused;
    int n = 200, *offsets, *edges, *level, *found;
    cudaMalloc(&offsets, (n + 1) * sizeof(int)); cudaMalloc(&edges, 3 * n * sizeof(int)); cudaMalloc(&level, n * sizeof(int)); cudaMalloc(&found, 8);
    expand<<<(n + 63) >> 6, 64>>>(n, offsets, edges, level, 2, found);
}
