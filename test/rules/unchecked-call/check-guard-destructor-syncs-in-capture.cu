// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: fix: check it with CHECK_CUDA_CALL
#include <cstdio>
#include <cstdlib>
struct Fence { ~Fence() { if (cudaDeviceSynchronize() != cudaSuccess) abort(); } };
static void verify(cudaError_t e, const Fence & = Fence()) {
  if (e != cudaSuccess) { fprintf(stderr, "%s\n", cudaGetErrorString(e)); exit(1); }
}
__global__ void bump(int *p) { ++*p; }
int main() {
  int *d, h = 0;
  cudaStream_t s;
  cudaGraph_t g;
  cudaGraphExec_t x;
  verify(cudaMalloc(&d, sizeof(int)));
  verify(cudaStreamCreate(&s));
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(d, 0, sizeof(int), s);
  bump<<<1, 1, 0, s>>>(d);
  verify(cudaStreamEndCapture(s, &g));
  verify(cudaGraphInstantiate(&x, g, 0));
  verify(cudaGraphLaunch(x, s));
  verify(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  verify(cudaGraphExecDestroy(x));
  verify(cudaGraphDestroy(g));
  verify(cudaStreamDestroy(s));
  verify(cudaFree(d));
  puts(h == 1 ? "ok" : "bad");
  return h != 1;
}
