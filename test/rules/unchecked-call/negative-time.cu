// RUN: %cudafix --check %s
// The timing call may fail, and a sentinel in its output says so.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("failed: %s\n", #c); exit(2); } } while (0)

__global__ void work(int *v) { *v = 11; }
static float elapsed(cudaEvent_t a, cudaEvent_t b) {
  float ms = -1.f;
  cudaEventElapsedTime(&ms, a, b);  // refused for events without timing
  return ms;
}

int main() {
  cudaEvent_t a, b;
  CK(cudaEventCreateWithFlags(&a, cudaEventDisableTiming)); CK(cudaEventCreateWithFlags(&b, cudaEventDisableTiming));
  int *d, h;
  CK(cudaMalloc(&d, sizeof(int)));
  CK(cudaEventRecord(a));
  work<<<1, 1>>>(d);
  CK(cudaGetLastError());
  CK(cudaEventRecord(b)); CK(cudaEventSynchronize(b));
  float ms = elapsed(a, b);
  if (ms > 0) printf("%f ms\n", ms); else puts("not timed");
  CK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  EXPECT(h == 11);
  CK(cudaEventDestroy(a)); CK(cudaEventDestroy(b)); CK(cudaFree(d));
  puts("ok");
  return 0;
}
