#include <cuda_runtime.h>

float sum(const float *device) {
  cudaSetDevice(0);
  float host[1 << 20];
  cudaMemcpy(host, device, sizeof(host), cudaMemcpyDeviceToHost);
  return host[0] + host[1];
}
