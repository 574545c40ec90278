// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Pointers are registered first and bound later into one shared block.
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>
#include <cuda_runtime.h>

#define CUDA_OK(call) cudaOk((call), __LINE__)
inline void cudaOk(cudaError_t err, int line) {
    if (err != cudaSuccess) { fprintf(stderr, "%d: %s\n", line, cudaGetErrorName(err)); exit(2); }
}

class Planner {
    std::vector<std::pair<int **, int>> wanted;
    int *block = nullptr;
public:
    void request(int *&p, int n) { wanted.push_back({&p, n}); }
    int *commit() {
        int total = 0;
        for (auto &w : wanted) total += w.second;
        CUDA_OK(cudaMalloc(&block, total * sizeof(int)));
        int *next = block;
        for (auto &w : wanted) { *w.first = next; next += w.second; }
        return block;
    }
    ~Planner() { cudaFree(block); }
};

__global__ void fill(int *v, int x) { v[threadIdx.x] = x; }

int main() {
    Planner planner;
    int *a, *b;
    planner.request(a, 32);
    planner.request(b, 32);
    a = b = nullptr;  // not valid until the plan is committed
    int *all = planner.commit();
    fill<<<1, 32>>>(a, 1);
    fill<<<1, 32>>>(b, 2);
    int h[64], second[32];
    CUDA_OK(cudaMemcpy(second, b, sizeof second, cudaMemcpyDeviceToHost));
    CUDA_OK(cudaMemcpy(h, all, sizeof h, cudaMemcpyDeviceToHost));
    int bad = second[31] != 2;
    for (int i = 0; i < 64; ++i) bad += h[i] != 1 + i / 32;
    CUDA_OK(cudaGetLastError());
    if (bad) { printf("%d wrong\n", bad); return 1; }
    puts("ok");
    return 0;
}
