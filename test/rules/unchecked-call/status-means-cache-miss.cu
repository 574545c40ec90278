// RUN: %scratch && cp %s a.cu && exits 1 %cudafix a.cu
// RUN: not grep -E "(CK|CALL)\((b.)?lookup\((key|x)" a.cu
// A project function reports a miss as a CUDA status, and callers that only warm the cache ignore it.
#include <cstdio>
#include <cstdlib>
#include <map>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { \
      printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); \
      exit(1); \
    } \
  } while (0)
#define EXPECT(cond) \
  do { \
    if (!(cond)) { \
      printf("wrong at line %d\n", __LINE__); \
      exit(1); \
    } \
  } while (0)
std::map<int, int *> cache;
cudaError_t lookup(int key, int **found) {
  auto it = cache.find(key);
  if (it != cache.end()) { *found = it->second; return cudaSuccess; }
  int *d;
  CK(cudaMalloc(&d, sizeof key));
  CK(cudaMemcpy(d, &key, sizeof key, cudaMemcpyHostToDevice));
  cache[key] = d;
  return cudaErrorNotReady;
}
int main() {
  int *p = nullptr, got;
  for (int key = 0; key < 4; ++key) lookup(key, &p);
  CK(lookup(3, &p));
  cudaMemcpy(&got, p, sizeof got, cudaMemcpyDeviceToHost);
  EXPECT(got == 3);
  for (auto &e : cache) cudaFree(e.second);
  puts("ok");
}
