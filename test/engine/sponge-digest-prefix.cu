// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The digest is the first 32 bytes of a 32-word state; the rest must stay secret.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CHECK(call) do { cudaError_t err_ = (call); if (err_ != cudaSuccess) { \
    fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(err_)); exit(2); } } while (0)

#define STATE_LEN 32
#define DIGEST_LEN 32
__host__ __device__ uint32_t mix(uint32_t x) { return (x * 2654435761u) ^ (x >> 3) ^ 0x5bd1e995u; }
__global__ void permute(uint32_t *state) { state[threadIdx.x] = mix(threadIdx.x); }
struct Reply { uint32_t digest[8]; uint32_t nonce[24]; };
static void squeeze(uint32_t *out, const uint32_t *state, int len) {
    CHECK(cudaMemcpy(out, state, len, cudaMemcpyDeviceToHost));
}

int main() {
    uint32_t *d_state;
    CHECK(cudaMalloc(&d_state, STATE_LEN * sizeof(uint32_t)));
    permute<<<1, STATE_LEN>>>(d_state);
    Reply reply{};
    squeeze(reply.digest, d_state, DIGEST_LEN);
    int bad = 0;
    for (int i = 0; i < 8; ++i) bad += reply.digest[i] != mix(i);
    for (uint32_t w : reply.nonce) bad += w != 0;
    CHECK(cudaFree(d_state));
    CHECK(cudaGetLastError());
    if (bad) { printf("%d wrong\n", bad); return 1; }
    puts("ok");
    return 0;
}
