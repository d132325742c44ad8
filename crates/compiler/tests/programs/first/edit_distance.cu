// fill signed char words: 'a' + hash(i) % 4
// fill short distances: 0
#define MAX_LEN 16
#define MIN3(a, b, c) ((a) < (b) ? ((a) < (c) ? (a) : (c)) : ((b) < (c) ? (b) : (c)))
__device__ int length(const char *s) { const char *p = s; while (*p) ++p; return p - s; }
__global__ void compare(char *words, short *distances, int len) {
    const char pattern[] = "abacadbd";
    short rows[2][MAX_LEN + 1];
    short *prev = rows[0], *cur = rows[1];
    char *word = words + threadIdx.x * len;
    int m = length(pattern), i, j;
    for (j = 0; j <= m; j++) prev[j] = j;
    for (i = 1; i <= len; i++) {
        cur[0] = i;
        for (j = 1; j <= m; j++) cur[j] = MIN3(prev[j] + 1, cur[j-1] + 1, prev[j-1] + (word[i-1] != pattern[j-1]));
        short *t = prev; prev = cur; cur = t;
        if (word[i-1] == 'd' && prev[m] < 5) goto done;
    }
done:
    distances[threadIdx.x] = prev[m] - i;
}
int main() { char *words; short *distances; cudaMalloc(&words, 64 * 11); cudaMalloc(&distances, 64 * sizeof(short)); compare<<<1, 64>>>(words, distances, 11); }
