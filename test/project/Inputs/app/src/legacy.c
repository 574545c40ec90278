#include <cuda_runtime.h>
void legacy(void) {
  int class = 0;
  cudaSetDevice(class);
}
