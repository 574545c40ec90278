// RUN: %cudafix --check %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <algorithm>

static void check(cudaError_t e, int line) {
  if (e != cudaSuccess) { fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(e)); exit(2); }
}
#define CK(call) check((call), __LINE__)
#define NEED(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

// Devices 0..63 are probed with a predicate; the misses leave a stale error before a good launch.
__global__ void record(int *out, int devices) { out[threadIdx.x] = devices; }
template <class F, class... A> bool works(F f, A... args) { return f(args...) == cudaSuccess; }
int main() {
  int *out;
  CK(cudaMallocManaged(&out, 8 * sizeof(int)));
  std::vector<int> ids(64);
  for (int i = 0; i < 64; ++i) ids[i] = i;
  int devices = std::count_if(ids.begin(), ids.end(), [](int id) {
    int sms;
    return works(&cudaDeviceGetAttribute, &sms, cudaDevAttrMultiProcessorCount, id);
  });
  record<<<1, 8>>>(out, devices);
  CK(cudaDeviceSynchronize());
  NEED(devices >= 1 && devices < 64);
  for (int i = 0; i < 8; ++i) NEED(out[i] == devices);
  CK(cudaFree(out));
  puts("ok");
}
