// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The length of a PCM chunk comes from its header, in bytes.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CUDA_OK(call) cudaOk((call), __LINE__)
inline void cudaOk(cudaError_t err, int line) {
    if (err != cudaSuccess) { fprintf(stderr, "%d: %s\n", line, cudaGetErrorName(err)); exit(2); }
}

struct Chunk { uint32_t length; uint16_t bitsPerSample; };
__global__ void halve(int16_t *pcm, uint32_t length, int bits) {
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i * (bits / 8) < length) pcm[i] /= 2;
}

int main() {
    const unsigned char header[] = {0xd0, 0x07, 0, 0, 16, 0};
    Chunk c{uint32_t(header[0] | header[1] << 8), header[4]};
    std::vector<int16_t> track(2000, 600);  // two chunks
    int16_t *d_pcm;
    CUDA_OK(cudaMalloc(&d_pcm, c.length));
    CUDA_OK(cudaMemcpy(d_pcm, track.data(), c.length, cudaMemcpyHostToDevice));
    halve<<<(c.length + 255) / 256, 256>>>(d_pcm, c.length, c.bitsPerSample);
    CUDA_OK(cudaMemcpy(track.data(), d_pcm, c.length, cudaMemcpyDeviceToHost));
    int bad = 0;
    for (size_t i = 0; i < track.size(); ++i) bad += track[i] != (i < 1000 ? 300 : 600);
    CUDA_OK(cudaFree(d_pcm));
    CUDA_OK(cudaGetLastError());
    if (bad) { printf("%d wrong\n", bad); return 1; }
    puts("ok");
    return 0;
}
