// fill unsigned char data: hash(i)
// fill unsigned digest: 0
#include <stdint.h>
#define ROTR(a,b) (((a) >> (b)) | ((a) << (32-(b))))
#define CH(x,y,z) (((x) & (y)) ^ (~(x) & (z)))
#define MAJ(x,y,z) (((x) & (y)) ^ ((x) & (z)) ^ ((y) & (z)))
typedef unsigned char BYTE;
typedef struct context { BYTE data[64]; uint32_t length; unsigned long long bits; uint32_t state[8]; } CTX;
__constant__ uint32_t K[8] = {0x428a2f98,0x71374491,0xb5c0fbcf,0xe9b5dba5,0x3956c25b,0x59f111f1,0x923f82a4,0xab1c5ed5};
__device__ __forceinline__ void transform(CTX *ctx, const BYTE data[]) {
	uint32_t a, b, c, d, i, j, t1, t2, m[24];
#pragma unroll 16
	for (i = 0, j = 0; i < 16; ++i, j += 4) m[i] = (data[j] << 24) | (data[j + 1] << 16) | (data[j + 2] << 8) | (data[j + 3]);
	for ( ; i < 24; ++i) m[i] = (ROTR(m[i - 2], 17) ^ (m[i - 2] >> 10)) + m[i - 7] + ROTR(m[i - 15], 7) + m[i - 16];
	a = ctx->state[0]; b = ctx->state[1]; c = ctx->state[2]; d = ctx->state[3];
	for (i = 0; i < 24; ++i) {
		t1 = d + ROTR(b, 6) + CH(a, b, c) + K[i & 7] + m[i];
		t2 = ROTR(a, 2) + MAJ(a, b, c);
		d = c; c = b + t1; b = a; a = t1 + t2;
	}
	ctx->state[0] += a; ctx->state[1] += b; ctx->state[2] += c; ctx->state[3] += d;
}
__device__ void update(CTX *ctx, const BYTE data[], size_t len) {
	for (size_t i = 0; i < len; ++i) {
		ctx->data[ctx->length++] = data[i];
		if (ctx->length == 64) { transform(ctx, ctx->data); ctx->bits += 512; ctx->length = 0; }
	}
}
__global__ void digests(BYTE *data, uint32_t *digest, size_t each) {
	CTX ctx = {0};
	int t = threadIdx.x;
	for (int k = 0; k < 4; k++) ctx.state[k] = 0x6a09e667u * (k + 1);
	update(&ctx, data + t * each, each);
	memset(ctx.data + ctx.length, 0x80, 64 - ctx.length);
	transform(&ctx, ctx.data);
	memcpy(digest + 4 * t, ctx.state, 4 * sizeof(uint32_t));
}
int main() {
	BYTE *data; uint32_t *digest;
	cudaMalloc(&data, 32 * 150); cudaMalloc(&digest, 32 * 16);
	digests<<<1, 32>>>(data, digest, 150);
}
