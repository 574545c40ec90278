// RUN: %cudafix --check %s
// The launch is only recorded, so the host may read the old value; a wait would void the capture.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>

#define CUDA_TRY(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "line %d: %s\n", __LINE__, #c); exit(2); } } while (0)

__global__ void advance(int *step) { *step += 1; }
struct Mode { virtual void enter(cudaStream_t) {} virtual void leave(cudaStream_t) {} virtual ~Mode() = default; };
struct Recording : Mode {
  void enter(cudaStream_t s) override { CUDA_TRY(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal)); }
  void leave(cudaStream_t s) override {
    cudaGraph_t g;
    cudaGraphExec_t exec;
    CUDA_TRY(cudaStreamEndCapture(s, &g));
    CUDA_TRY(cudaGraphInstantiate(&exec, g, 0));
    for (int i = 0; i < 3; ++i) CUDA_TRY(cudaGraphLaunch(exec, s));
    CUDA_TRY(cudaStreamSynchronize(s));
    CUDA_TRY(cudaGraphExecDestroy(exec)); CUDA_TRY(cudaGraphDestroy(g));
  }
};
int enqueue(cudaStream_t s, int *step) {
  advance<<<1, 1, 0, s>>>(step);
  CUDA_TRY(cudaGetLastError());
  return *step;
}
int main() {
  int *step;
  cudaStream_t s;
  CUDA_TRY(cudaMallocManaged(&step, sizeof(int)));
  CUDA_TRY(cudaStreamCreate(&s));
  *step = 40;
  std::map<std::string, std::unique_ptr<Mode>> modes;
  modes["graph"].reset(new Recording);
  modes["graph"]->enter(s);
  int before = enqueue(s, step);
  modes["graph"]->leave(s);
  REQUIRE(before == 40 && *step == 43);
  CUDA_TRY(cudaStreamDestroy(s)); CUDA_TRY(cudaFree(step));
  puts("ok");
}
