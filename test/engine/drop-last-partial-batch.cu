// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Training drops the last incomplete batch on purpose.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CHECK(call) do { cudaError_t err_ = (call); if (err_ != cudaSuccess) { \
    fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(err_)); exit(2); } } while (0)

__global__ void batchSum(float *loss, const float *sample, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(loss, sample[i]);
}

int main() {
    const char *env = getenv("TRAIN_SAMPLE_COUNT");
    const int samples = env ? atoi(env) : 1000, batchSize = 64;
    const int batches = samples / batchSize;
    std::vector<float> h(samples, 2.f);
    float *d_sample, *d_loss, loss;
    CHECK(cudaMalloc(&d_sample, samples * sizeof(float)));
    CHECK(cudaMalloc(&d_loss, sizeof(float)));
    CHECK(cudaMemcpy(d_sample, h.data(), samples * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemset(d_loss, 0, sizeof(float)));
    batchSum<<<batches, batchSize>>>(d_loss, d_sample, samples);
    CHECK(cudaMemcpy(&loss, d_loss, sizeof loss, cudaMemcpyDeviceToHost));
    printf("%d batches, mean %g\n", batches, loss / batches / batchSize);
    int bad = loss / batches / batchSize != 2.f;
    CHECK(cudaFree(d_sample));
    CHECK(cudaFree(d_loss));
    CHECK(cudaGetLastError());
    if (bad) { printf("%d wrong\n", bad); return 1; }
    puts("ok");
    return 0;
}
