// RUN: %cudafix --check %s
// The kernel stores what malloc gave it; the host tests it and falls back to its own buffer.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("line %d: wrong\n", __LINE__); std::exit(1); } } while (0)
template <class T> std::vector<T> fetch(const T *d, size_t count) {
  std::vector<T> h(count);
  CK(cudaMemcpy(h.data(), d, count * sizeof(T), cudaMemcpyDeviceToHost));
  return h;
}
struct Scratch { char *data; size_t bytes; };
__global__ void reserve(Scratch *s, size_t bytes) { s->data = (char *)malloc(bytes); s->bytes = bytes; }
__global__ void touch(Scratch *s, int *out) { s->data[s->bytes - 1] = 5; *out = s->data[s->bytes - 1]; }
int main() {
  const size_t bytes = 64u << 20;
  Scratch *s; int *out;
  CK(cudaMalloc(&s, sizeof(Scratch)));
  CK(cudaMalloc(&out, sizeof(int)));
  reserve<<<1, 1>>>(s, bytes);
  CK(cudaGetLastError());
  Scratch h = fetch(s, 1)[0];
  int fallbacks = 0;
  if (!h.data) {
    ++fallbacks;
    CK(cudaMalloc(&h.data, bytes));
    CK(cudaMemcpy(s, &h, sizeof h, cudaMemcpyHostToDevice));
  }
  touch<<<1, 1>>>(s, out);
  CK(cudaGetLastError());
  EXPECT(fetch(out, 1)[0] == 5 && fallbacks == 1);
  CK(cudaFree(h.data)); CK(cudaFree(s)); CK(cudaFree(out));
  std::puts("ok");
  return 0;
}
