// RUN: %cudafix --check %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(cond) do { if (!(cond)) { std::fprintf(stderr, "line %d: wrong\n", __LINE__); std::exit(1); } } while (0)

// Ports are wired by member pointer, and seen through bindings made beforehand.
struct Ports { int *in = nullptr, *out = nullptr; };
struct Wire { int *Ports::*port; int offset; };
static const Wire kWires[] = {{&Ports::in, 0}, {&Ports::out, 16}};
__global__ void shift(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x] << 1; }
int main() {
  Ports ports;
  auto &[in, out] = ports;
  int *bus;
  CK(cudaMalloc(&bus, 32 * sizeof(int)));
  auto connect = std::bind([](Ports &p, int *base, const Wire &w) { p.*w.port = base + w.offset; },
                           std::ref(ports), bus, std::placeholders::_1);
  in = out = nullptr;
  for (const Wire &w : kWires) connect(w);
  int h[16], whole[32];
  std::iota(h, h + 16, 1);
  CK(cudaMemcpy(in, h, 16 * sizeof(int), cudaMemcpyHostToDevice));
  shift<<<1, 16>>>(in, out);
  CK(cudaGetLastError());
  CK(cudaMemcpy(whole, bus, sizeof whole, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 16; ++i) EXPECT(whole[i] == i + 1 && whole[16 + i] == 2 * i + 2);
  CK(cudaFree(bus));
  std::puts("ok");
}
