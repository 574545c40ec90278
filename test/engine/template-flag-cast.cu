// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// A template sizes its buffer by T and casts it to double only under a flag that is set when T is double.
#include <cstdio>

__global__ void set_wide(double *cells) { cells[threadIdx.x] = 1; }
__global__ void set_narrow(float *cells) { cells[threadIdx.x] = 1; }

template <typename T> struct Bench {
    bool wide;
    void *cells;
    explicit Bench(bool is_wide) : wide(is_wide) { cudaMalloc(&cells, sizeof(T) * 64); }
    void run() {
        if (wide) set_wide<<<1, 64>>>(static_cast<double *>(cells));
        else set_narrow<<<1, 64>>>(static_cast<float *>(cells));
    }
};

template <typename T> void drive(bool wide) {
    Bench<T> bench(wide);
    bench.run();
    cudaFree(bench.cells);
}

int main(int argc, char **) {
    bool wide = argc > 1;
    void (*volatile start)(bool) = wide ? drive<double> : drive<float>;
    start(wide);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    std::puts("ok");
    return 0;
}
