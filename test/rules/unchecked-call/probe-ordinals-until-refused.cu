// RUN: %cudafix --check %s
// Device ordinals are probed; an attribute that keeps its default means no such device.
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("failed at line %d\n", __LINE__); std::exit(1); } } while (0)

struct Inventory {
  int multiprocessors[40] = {};
  void scan() {
    for (int ordinal = 0; ordinal < 40; ++ordinal)
      cudaDeviceGetAttribute(&multiprocessors[ordinal], cudaDevAttrMultiProcessorCount, ordinal);
  }
  int present() const {
    int n = 0;
    for (int m : multiprocessors) n += m > 0;
    return n;
  }
};

int main() {
  Inventory inventory;
  inventory.scan();
  int count = 0;
  CK(cudaGetDeviceCount(&count));
  EXPECT(count >= 1 && inventory.present() == count);
  std::puts("ok");
  return 0;
}
