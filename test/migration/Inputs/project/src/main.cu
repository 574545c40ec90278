#include <cstdio>

#include "../lib/buffer.h"
#include "../third_party/vendor.h"

void prepare();

int main() {
  float samples[1 << 20];
  samples[0] = 1;
  prepare();
  selectDevice();
  cudaMemcpy(allocate(1), samples, sizeof(float), cudaMemcpyHostToDevice);
  std::puts("ok");
}
