// RUN: %scratch && cp %s a.cu && exits 1 %cudafix a.cu
// RUN: not grep -E "(CK|CALL)\((b.)?submit\((key|x)" a.cu
// A submit function returns an error when its batch is full and keeps the item for later.
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>
#define EXPECT(cond) \
  do { \
    if (!(cond)) { \
      printf("wrong at line %d\n", __LINE__); \
      exit(1); \
    } \
  } while (0)
__global__ void add(int *sum, int x) { *sum += x; }
class Batcher {
  std::vector<int> waiting;
  int room = 2, *sum;
public:
  explicit Batcher(int *s) : sum(s) {}
  cudaError_t submit(int x) {
    if (room == 0) { waiting.push_back(x); return cudaErrorLaunchOutOfResources; }
    --room;
    add<<<1, 1>>>(sum, x);
    return cudaGetLastError();
  }
  void drain() {
    while (!waiting.empty()) { room = 2; for (int x : std::exchange(waiting, {})) submit(x); }
    cudaDeviceSynchronize();
  }
};
int main() {
  int *sum;
  cudaMallocManaged(&sum, sizeof *sum);
  *sum = 0;
  Batcher b(sum);
  for (int x = 1; x <= 7; ++x) b.submit(x);
  b.drain();
  EXPECT(*sum == 28);
  cudaFree(sum);
  puts("ok");
}
