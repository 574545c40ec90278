// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The runtime is asked how large a device table is.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CUDA_OK(call) cudaOk((call), __LINE__)
inline void cudaOk(cudaError_t err, int line) {
    if (err != cudaSuccess) { fprintf(stderr, "%d: %s\n", line, cudaGetErrorName(err)); exit(2); }
}

__device__ int lut[96];
__global__ void build(int k) { lut[threadIdx.x] = k * threadIdx.x; }

int main() {
    size_t count = 0;
    CUDA_OK(cudaGetSymbolSize(&count, lut));
    int *snapshot;
    CUDA_OK(cudaMalloc(&snapshot, count));
    build<<<1, 96>>>(3);
    CUDA_OK(cudaMemcpyFromSymbol(snapshot, lut, count, 0, cudaMemcpyDeviceToDevice));
    build<<<1, 96>>>(0);
    CUDA_OK(cudaMemcpyToSymbol(lut, snapshot, count, 0, cudaMemcpyDeviceToDevice));
    std::vector<int> h(count, -1);  // generous: one slot per byte
    CUDA_OK(cudaMemcpyFromSymbol(h.data(), lut, count));
    int bad = 0;
    for (size_t i = 0; i < count; ++i) bad += h[i] != (i < 96 ? 3 * int(i) : -1);
    CUDA_OK(cudaFree(snapshot));
    CUDA_OK(cudaGetLastError());
    if (bad) { printf("%d wrong\n", bad); return 1; }
    puts("ok");
    return 0;
}
