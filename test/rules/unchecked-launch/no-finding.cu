// RUN: %check-rule %s unchecked-launch -- -rdc=true
#include <cstdlib>
__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); }

static void checkLast() {
  if (cudaGetLastError() != cudaSuccess)
    exit(1);
}
static void attempt(int threads) { child<<<1, threads>>>(); }
static void start() { child<<<1, 1>>>(); }

void severalThenOneRead() {
  child<<<1, 1>>>();
  parent<<<1, 1>>>();
  cudaDeviceSynchronize();
  checkLast();
}
void callerChecks() {
  start();
  checkLast();
}
int callerTunes() {
  int threads = 4096;
  do
    attempt(threads /= 2);
  while (cudaGetLastError() != cudaSuccess);
  return threads;
}
void everyPathReads(int *d, int mode) {
  if (mode)
    child<<<1, 1>>>();
  cudaMemset(d, 0, 4);
  if (mode == 1) {
    checkLast();
    return;
  }
  if (mode == 2)
    exit(1);
  checkLast();
}
struct Verdict {
  bool &worked;
  ~Verdict() { worked = cudaGetLastError() == cudaSuccess; }
};
void guardReads(bool &worked) {
  Verdict verdict{worked};
  child<<<1, 4096>>>();
}
cudaError_t returnsIt(int *d) {
  child<<<1, 1>>>();
  cudaMemset(d, 0, 4);
  return cudaGetLastError();
}
