// REQUIRES: cusolverDn.h
// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^ *}}+   WARN_CURAND_CALL(curandSetPseudo
// CHECK: {{^ *}}+   WARN_CURAND_CALL(curandSetQuasi
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <curand.h>

#define EXPECT(cond) do { if (!(cond)) { std::fprintf(stderr, "line %d: wrong\n", __LINE__); std::exit(1); } } while (0)

// Every option is offered to every generator; one that does not apply is refused harmlessly.
static void configure(curandGenerator_t g) {
  curandSetPseudoRandomGeneratorSeed(g, 1234);
  curandSetQuasiRandomGeneratorDimensions(g, 2);
}
static std::vector<float> draw(curandRngType_t type) {
  curandGenerator_t g;
  EXPECT(curandCreateGeneratorHost(&g, type) == CURAND_STATUS_SUCCESS);
  configure(g);
  std::vector<float> v(64, -1.f);
  EXPECT(curandGenerateUniform(g, v.data(), v.size()) == CURAND_STATUS_SUCCESS);
  EXPECT(curandDestroyGenerator(g) == CURAND_STATUS_SUCCESS);
  return v;
}
int main() {
  for (curandRngType_t t : {CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_SOBOL32}) {
    std::vector<float> a = draw(t);
    EXPECT(a == draw(t));
    for (float x : a) EXPECT(x >= 0 && x <= 1);
  }
  std::puts("ok");
}
