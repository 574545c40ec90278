// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: float (&pressure)[350000] =
// CHECK-NOT: pressure.data()
// A registry keys each upload by the spelling of its argument.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: failed\n", __LINE__); exit(2); } } while (0)

static std::map<std::string, float *> registry;
static void publish(const char *name, const float *h, size_t bytes) {
  float *&d = registry[name];
  CK(cudaMalloc(&d, bytes));
  CK(cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice));
}
#define PUBLISH(array, bytes) publish(#array, array, bytes)

int main() {
  float pressure[350000];
  for (int i = 0; i < 350000; ++i) pressure[i] = float(i % 100);
  PUBLISH(pressure, sizeof(pressure));
  EXPECT(registry.count("pressure") == 1);
  float probe;
  CK(cudaMemcpy(&probe, registry["pressure"] + 349999, sizeof probe, cudaMemcpyDeviceToHost));
  EXPECT(probe == 99.f);
  CK(cudaFree(registry["pressure"]));
  puts("ok");
  return 0;
}
