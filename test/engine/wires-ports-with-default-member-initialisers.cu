// RUN: %cudafix --check %s
// Each port registers its own pointer during construction, and the stage wires them later.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

static void checkAt(cudaError_t e, int line) {
  if (e != cudaSuccess) { std::printf("line %d: %s\n", line, cudaGetErrorName(e)); std::exit(2); }
}
#define CK(call) checkAt((call), __LINE__)
#define EXPECT(c) do { if (!(c)) { std::printf("wrong at line %d\n", __LINE__); std::exit(1); } } while (0)

struct Stage {
  std::vector<float **> ports;
  float *enrol(float **p) { ports.push_back(p); return nullptr; }
  void connect(float *wire) { for (float **p : ports) *p = wire; }
};
struct Loopback : Stage {
  float *in = enrol(&in);
  float *out = enrol(&out);
};
int main() {
  const int n = 12;
  std::vector<float> sent(n, 2.5f), got(n);
  float *wire;
  CK(cudaMalloc(&wire, n * sizeof(float)));
  Loopback stage;
  stage.connect(wire);
  CK(cudaMemcpy(stage.in, sent.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  CK(cudaMemcpy(got.data(), stage.out, n * sizeof(float), cudaMemcpyDeviceToHost));
  EXPECT(sent == got);
  CK(cudaFree(wire));
  std::puts("ok");
  return 0;
}
