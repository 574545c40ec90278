// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: wait for the kernel
// The launch is only recorded, so the host may read; a wait would end the capture.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>
#define CK(x) do { cudaError_t e_ = (x); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: wrong result\n", __LINE__); exit(1); } } while (0)
#include <functional>
__global__ void twice(int *v) { v[threadIdx.x] *= 2; }
struct Recorder {
  cudaStream_t s;
  std::function<cudaError_t(cudaStream_t, cudaStreamCaptureMode)> begin = cudaStreamBeginCapture;
};
static int step(int *v, cudaStream_t s) {
  twice<<<1, 32, 0, s>>>(v);
  CK(cudaGetLastError());
  return v[0];
}
int main() {
  int *v;
  CK(cudaMallocManaged(&v, 32 * sizeof(int)));
  for (int i = 0; i < 32; ++i) v[i] = 3;
  Recorder r;
  CK(cudaStreamCreate(&r.s));
  CK(r.begin(r.s, cudaStreamCaptureModeGlobal));
  int before = step(v, r.s);
  cudaGraph_t g;
  cudaGraphExec_t run;
  CK(cudaStreamEndCapture(r.s, &g));
  CK(cudaGraphInstantiate(&run, g, 0));
  CK(cudaGraphLaunch(run, r.s));
  CK(cudaStreamSynchronize(r.s));
  EXPECT(before == 3 && v[31] == 6);
  CK(cudaGraphExecDestroy(run)); CK(cudaGraphDestroy(g)); CK(cudaStreamDestroy(r.s)); CK(cudaFree(v));
  puts("ok");
}
