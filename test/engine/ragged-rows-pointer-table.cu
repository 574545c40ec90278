// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// Row r of a triangle has r + 1 entries, each row allocated separately.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CUDA_OK(call) cudaOk((call), __LINE__)
inline void cudaOk(cudaError_t err, int line) {
    if (err != cudaSuccess) { fprintf(stderr, "%d: %s\n", line, cudaGetErrorName(err)); exit(2); }
}

__global__ void products(int **rows) {
    int r = blockIdx.x, c = threadIdx.x;
    if (c <= r) rows[r][c] = r * c;
}

int main() {
    volatile int order = 12;
    const int n = order;
    std::vector<int *> rows(n);
    size_t size = 0;
    for (int r = 0; r < n; ++r) CUDA_OK(cudaMalloc(&rows[r], size += 4));
    int **d_rows;
    CUDA_OK(cudaMalloc(&d_rows, n * sizeof(int *)));
    CUDA_OK(cudaMemcpy(d_rows, rows.data(), n * sizeof(void *), cudaMemcpyHostToDevice));
    products<<<n, n>>>(d_rows);
    int bad = 0;
    for (int r = n - 1; r >= 0; --r, size -= 4) {
        std::vector<int> h(size, -1);
        CUDA_OK(cudaMemcpy(h.data(), rows[r], size, cudaMemcpyDeviceToHost));
        for (int c = 0; c < (int)size; ++c) bad += h[c] != (c <= r ? r * c : -1);
        CUDA_OK(cudaFree(rows[r]));
    }
    CUDA_OK(cudaFree(d_rows));
    CUDA_OK(cudaGetLastError());
    if (bad) { printf("%d wrong\n", bad); return 1; }
    puts("ok");
    return 0;
}
