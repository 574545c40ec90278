// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: note: the program's own allocator may count
// CHECK: {{^}}  unsafe fix: move
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <new>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(cond) do { if (!(cond)) { std::fprintf(stderr, "line %d: wrong\n", __LINE__); std::exit(1); } } while (0)

// The audio path must not touch the heap, and the program enforces that.
static thread_local bool realtime;
#ifndef __CUDA_ARCH__
void *operator new(size_t n) {
  if (realtime) { std::fputs("heap use on the real-time path\n", stderr); std::_Exit(1); }
  if (void *p = std::malloc(n ? n : 1)) return p;
  throw std::bad_alloc();
}
void operator delete(void *p) noexcept { std::free(p); }
void operator delete(void *p, size_t) noexcept { std::free(p); }
#endif
constexpr int kFrames = 400000;
static long mix(int *pinned) {
  int block[kFrames];
  for (int i = 0; i < kFrames; ++i) block[i] = i & 7;
  long sum = 0;
  for (int i = 0; i < kFrames; ++i) sum += pinned[i] = block[kFrames - 1 - i];
  return sum;
}
int main() {
  int *pinned;
  CK(cudaMallocHost(&pinned, kFrames * sizeof(int)));
  realtime = true;
  long sum = mix(pinned);
  realtime = false;
  EXPECT(sum == 28L * kFrames / 8 && pinned[0] == 7);
  CK(cudaFreeHost(pinned));
  std::puts("ok");
}
