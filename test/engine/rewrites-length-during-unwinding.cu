// RUN: %cudafix --check %s
// A scope guard turns the count into bytes while an exception leaves the parser.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

static void checkAt(cudaError_t e, int line) {
  if (e != cudaSuccess) { std::printf("line %d: %s\n", line, cudaGetErrorName(e)); std::exit(2); }
}
#define CK(call) checkAt((call), __LINE__)
#define EXPECT(c) do { if (!(c)) { std::printf("wrong at line %d\n", __LINE__); std::exit(1); } } while (0)

struct EndOfHeader {};
struct ToBytes { size_t &v; ~ToBytes() { v *= 2; } };
static void parse(size_t &length) {
  ToBytes guard{length};
  throw EndOfHeader{};
}
__global__ void negate(short *v) { v[threadIdx.x] = -v[threadIdx.x]; }
int main() {
  const size_t samples = 120;
  size_t length = samples;
  std::vector<short> pcm(length, 9);
  try { parse(length); } catch (const EndOfHeader &) {}
  short *d;
  CK(cudaMalloc(&d, length));
  CK(cudaMemcpy(d, pcm.data(), length, cudaMemcpyHostToDevice));
  negate<<<1, samples>>>(d);
  CK(cudaGetLastError());
  CK(cudaMemcpy(pcm.data(), d, length, cudaMemcpyDeviceToHost));
  for (short x : pcm) EXPECT(x == -9);
  CK(cudaFree(d));
  std::puts("ok");
  return 0;
}
