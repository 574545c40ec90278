#include "cudafix_pinned_host_buffer.h"
#include "cudafix_check_cuda_call.h"

void work(float *);
int main() {
  PinnedHostBuffer<float> host(1 << 20);
  float *device;
  CHECK_CUDA_CALL(cudaMalloc(&device, (1 << 20) * sizeof(float)));
  CHECK_CUDA_CALL(cudaMemcpy(device, host.data(), (1 << 20) * sizeof(float), cudaMemcpyHostToDevice));
  work(device);
}
