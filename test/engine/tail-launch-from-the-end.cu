// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// A second kernel counts back from the end to cover the remainder.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CUDA_OK(call) cudaOk((call), __LINE__)
inline void cudaOk(cudaError_t err, int line) {
    if (err != cudaSuccess) { fprintf(stderr, "%d: %s\n", line, cudaGetErrorName(err)); exit(2); }
}

__global__ void body(float *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] *= 3.f;
}

__global__ void tail(float *v, int n) {
    int i = n - 1 - threadIdx.x;
    if (i >= 0 && (i >> 7) == (n >> 7)) v[i] *= 3.f;
}

int main() {
    const int n = 700;
    std::vector<float> h(n, 2.f);
    float *d;
    CUDA_OK(cudaMalloc(&d, n * sizeof(float)));
    CUDA_OK(cudaMemcpy(d, h.data(), n * sizeof(float), cudaMemcpyHostToDevice));
    body<<<n / 128, 128>>>(d, n);
    tail<<<1, 128>>>(d, n);
    CUDA_OK(cudaMemcpy(h.data(), d, n * sizeof(float), cudaMemcpyDeviceToHost));
    int bad = 0;
    for (float x : h) bad += x != 6.f;
    CUDA_OK(cudaFree(d));
    CUDA_OK(cudaGetLastError());
    if (bad) { printf("%d wrong\n", bad); return 1; }
    puts("ok");
    return 0;
}
