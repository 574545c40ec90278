#include <cstdio>

#include "../lib/buffer.h"
#include "../third_party/vendor.h"

float *prepare();

int main() {
  float samples[1 << 20];
  samples[0] = 1;
  (void)cudaFree(prepare());
  selectDevice();
  cudaMemcpy(allocate(1), samples, sizeof(float), cudaMemcpyHostToDevice);
  std::puts("ok");
}
