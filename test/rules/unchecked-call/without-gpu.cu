// A program that carries on without a GPU still does.
// RUN: %scratch && cp %s a.cu && %cudafix a.cu && nvcc a.cu -o a
// RUN: grep -q 'WARN_CUDA_CALL(cudaFree(0))' a.cu
// RUN: env CUDA_VISIBLE_DEVICES= ./a | grep -x ok
#include <cstdio>
static void warmUp() { cudaFree(0); }
static bool hasGpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}
int main() {
  warmUp();
  if (hasGpu())
    puts("on the GPU");
  cudaDeviceSynchronize();
  puts("ok");
}
