// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Reads only the 64-byte header of a 64-word record, over a host-side draft.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CUDA_OK(call) cudaOk((call), __LINE__)
inline void cudaOk(cudaError_t err, int line) {
    if (err != cudaSuccess) { fprintf(stderr, "%d: %s\n", line, cudaGetErrorName(err)); exit(2); }
}

constexpr int kWords = 64;
constexpr int kHeader = 64;
__global__ void stamp(unsigned *record) { record[threadIdx.x] = 1000 + threadIdx.x; }

int main() {
    unsigned *d_record;
    CUDA_OK(cudaMalloc(&d_record, kWords * sizeof(unsigned)));
    stamp<<<1, kWords>>>(d_record);
    std::vector<unsigned> draft(kWords, 7u);
    CUDA_OK(cudaMemcpy(draft.data(), d_record, kHeader, cudaMemcpyDeviceToHost));
    int bad = 0;
    for (int i = 0; i < kWords; ++i) bad += draft[i] != (i < 16 ? 1000u + i : 7u);
    CUDA_OK(cudaFree(d_record));
    CUDA_OK(cudaGetLastError());
    if (bad) { printf("%d wrong\n", bad); return 1; }
    puts("ok");
    return 0;
}
