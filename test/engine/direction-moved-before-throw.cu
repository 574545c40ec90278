// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// The handler only runs after the buffer has been moved from the host to the device.
#include <cstdio>
#include <cstdlib>

struct Promoted {};
int *active;
void promote() {
  int *d;
  cudaMalloc(&d, 4 * sizeof(int));
  cudaMemcpy(d, active, 4 * sizeof(int), cudaMemcpyHostToDevice);
  free(active);
  active = d;
  throw Promoted{};
}

int main() {
  int out[4] = {};
  active = static_cast<int *>(malloc(sizeof out));
  for (int i = 0; i < 4; ++i) active[i] = i * i;
  try {
    promote();
    free(active);
  } catch (const Promoted &) {
    cudaMemcpy(out, active, sizeof out, cudaMemcpyDeviceToHost);
    cudaFree(active);
  }
  bool passed = out[2] == 4 && out[3] == 9;
  puts(passed ? "ok" : "wrong");
  return passed ? 0 : 1;
}
