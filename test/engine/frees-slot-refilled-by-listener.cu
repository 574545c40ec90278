// RUN: %cudafix --check %s
// A listener refills a slot between two releases of it.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: failed\n", __LINE__); exit(2); } } while (0)

struct Cache {
  float *page = nullptr;
  std::map<int, std::function<void()>> listeners;
  void notify() { for (auto &l : listeners) l.second(); }
};
static unsigned long long used(cudaMemPool_t pool) {
  unsigned long long bytes;
  CK(cudaDeviceSynchronize());
  CK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  return bytes;
}

int main() {
  cudaMemPool_t pool;
  CK(cudaDeviceGetDefaultMemPool(&pool, 0));
  Cache cache;
  cache.listeners[0] = [slot = &cache.page] { CK(cudaMallocAsync(slot, 4096, 0)); };
  CK(cudaMallocAsync(&cache.page, 1024, 0));
  CK(cudaFreeAsync(cache.page, 0));
  cache.notify();
  EXPECT(used(pool) >= 4096);
  CK(cudaFreeAsync(cache.page, 0));
  EXPECT(used(pool) == 0);
  puts("ok");
  return 0;
}
