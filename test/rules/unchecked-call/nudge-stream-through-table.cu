// RUN: %cudafix --check %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(cond) do { if (!(cond)) { std::fprintf(stderr, "line %d: wrong\n", __LINE__); std::exit(1); } } while (0)

// Polling only nudges the driver; "not ready" is the usual answer.
struct Api {
  cudaError_t (*poll)(cudaStream_t);
  cudaError_t (*wait)(cudaStream_t);
};
static const Api api = {cudaStreamQuery, cudaStreamSynchronize};
template <class F, class... A> auto traced(int &calls, F f, A... a) { ++calls; return f(a...); }
static void CUDART_CB slowStage(void *flag) {
  usleep(60000);
  *static_cast<int *>(flag) = 1;
}
int main() {
  cudaStream_t s;
  CK(cudaStreamCreate(&s));
  int done = 0, calls = 0;
  CK(cudaLaunchHostFunc(s, slowStage, &done));
  api.poll(s);
  traced(calls, cudaStreamQuery, s);
  auto kick = [s] { return cudaStreamQuery(s); };
  kick();
  CK(api.wait(s));
  EXPECT(done == 1 && calls == 1);
  CK(cudaStreamDestroy(s));
  std::puts("ok");
}
