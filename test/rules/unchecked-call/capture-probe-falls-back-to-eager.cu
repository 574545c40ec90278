// RUN: %cudafix --check %s
// A step that waits cannot be captured; a null graph says so, and it is run directly.
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("failed at line %d\n", __LINE__); std::exit(1); } } while (0)

static void step(int *d, cudaStream_t s) {
  cudaMemsetAsync(d, 0xff, 8 * sizeof(int), s);
  cudaStreamSynchronize(s);  // invalidates a capture
}
static cudaGraph_t tryCapture(int *d, cudaStream_t s) {
  cudaGraph_t graph = nullptr;
  CK(cudaStreamBeginCapture(s, cudaStreamCaptureModeThreadLocal));
  step(d, s);
  cudaStreamEndCapture(s, &graph);
  return graph;
}

int main() {
  int *d, h[8];
  cudaStream_t s;
  CK(cudaMalloc(&d, sizeof h));
  CK(cudaStreamCreate(&s));
  cudaGraph_t graph = tryCapture(d, s);
  EXPECT(graph == nullptr);
  step(d, s);
  CK(cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost));
  for (int v : h) EXPECT(v == -1);
  CK(cudaStreamDestroy(s));
  CK(cudaFree(d));
  std::puts("ok");
  return 0;
}
