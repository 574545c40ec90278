// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The grid-stride loop is hidden in an iterator.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CHECK(call) do { cudaError_t err_ = (call); if (err_ != cudaSuccess) { \
    fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(err_)); exit(2); } } while (0)

struct Stride {
    int at, step;
    __device__ int operator*() const { return at; }
    __device__ void operator++() { at += step; }
    __device__ bool operator!=(const Stride &end) const { return at < end.at; }
};

struct Indices {
    int n;
    __device__ Stride begin() const { return {int(blockIdx.x * blockDim.x + threadIdx.x), int(gridDim.x * blockDim.x)}; }
    __device__ Stride end() const { return {n, 0}; }
};

__global__ void whoDidIt(int *owner, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    if (first >= n) return;
    for (int i : Indices{n}) owner[i] = blockIdx.x;
}

int main() {
    const int n = 1000;
    int *d;
    CHECK(cudaMalloc(&d, n * sizeof(int)));
    whoDidIt<<<n / 256, 256>>>(d, n);
    std::vector<int> h(n);
    CHECK(cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost));
    int bad = 0;
    for (int i = 0; i < n; ++i) bad += h[i] != i / 256 % 3;
    CHECK(cudaFree(d));
    CHECK(cudaGetLastError());
    if (bad) { printf("%d wrong\n", bad); return 1; }
    puts("ok");
    return 0;
}
