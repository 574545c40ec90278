// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The front of an int workspace is borrowed for one-byte flags.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CUDA_OK(call) cudaOk((call), __LINE__)
inline void cudaOk(cudaError_t err, int line) {
    if (err != cudaSuccess) { fprintf(stderr, "%d: %s\n", line, cudaGetErrorName(err)); exit(2); }
}

__global__ void seed(int *work, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) work[i] = i + 1;
}

__global__ void flagThirds(void *storage, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i % 3 == 0) static_cast<unsigned char *>(storage)[i] = 1;
}

int main() {
    const int n = 512;
    int *work;
    CUDA_OK(cudaMalloc(&work, n * sizeof(int)));
    seed<<<2, 256>>>(work, n);
    CUDA_OK(cudaMemset(work, 0, n));
    flagThirds<<<2, 256>>>(work, n);
    std::vector<int> h(n);
    CUDA_OK(cudaMemcpy(h.data(), work, n * sizeof(int), cudaMemcpyDeviceToHost));
    const unsigned char *flags = reinterpret_cast<const unsigned char *>(h.data());
    int bad = 0;
    for (int i = 0; i < n; ++i) bad += flags[i] != (i % 3 == 0);
    for (int i = n / 4; i < n; ++i) bad += h[i] != i + 1;
    CUDA_OK(cudaFree(work));
    CUDA_OK(cudaGetLastError());
    if (bad) { printf("%d wrong\n", bad); return 1; }
    puts("ok");
    return 0;
}
