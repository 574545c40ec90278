// RUN: %cudafix --check %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(cond) do { if (!(cond)) { std::fprintf(stderr, "line %d: wrong\n", __LINE__); std::exit(1); } } while (0)

// The progress display shows a time only once there is one; until then the sentinel stays.
struct Progress {
  cudaEvent_t begin, end;
  float ms = -1.f;
  void refresh() { cudaEventElapsedTime(&ms, begin, end); }
  bool finished() const { return ms >= 0; }
};
static void CUDART_CB longStage(void *) { usleep(80000); }
int main() {
  Progress p;
  cudaStream_t s;
  CK(cudaStreamCreate(&s));
  CK(cudaEventCreate(&p.begin));
  CK(cudaEventCreate(&p.end));
  CK(cudaEventRecord(p.begin, s));
  CK(cudaLaunchHostFunc(s, longStage, nullptr));
  CK(cudaEventRecord(p.end, s));
  p.refresh();  // cudaErrorNotReady, almost always
  std::printf("%s\n", p.finished() ? "done" : "running");
  CK(cudaStreamSynchronize(s));
  p.refresh();
  EXPECT(p.finished());
  CK(cudaEventDestroy(p.begin));
  CK(cudaEventDestroy(p.end));
  CK(cudaStreamDestroy(s));
  std::puts("ok");
}
