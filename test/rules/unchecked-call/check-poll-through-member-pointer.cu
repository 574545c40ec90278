// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: the fix is unsafe: the status may come from any call
#include <atomic>
#include <chrono>
#include <thread>
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "%s at line %d\n", cudaGetErrorString(e_), __LINE__); exit(1); } } while (0)

static int done(bool good) {
  puts(good ? "ok" : "FAILED");
  return good ? 0 : 1;
}

static std::atomic<int> finished{0};
static void CUDART_CB slow(void *) {
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  finished = 1;
}
template <class Handle, cudaError_t (*Query)(Handle)> struct Waitable {
  Handle handle;
  cudaError_t (*query)(Handle) = Query;
  cudaError_t nudge() const { return query(handle); }
};
int main() {
  cudaStream_t s;
  CK(cudaStreamCreate(&s));
  Waitable<cudaStream_t, cudaStreamQuery> w{s};
  CK(cudaLaunchHostFunc(s, slow, nullptr));
  w.nudge();
  CK(cudaStreamSynchronize(s));
  CK(cudaStreamDestroy(s));
  return done(finished == 1);
}
