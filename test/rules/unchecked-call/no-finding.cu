// RUN: %check-rule %s unchecked-call -- -rdc=true
#include <cassert>
#include <cstdlib>
#define VIA_SLOT(call) do { call; if (cudaGetLastError()) exit(1); } while (0)

inline cudaError_t debugCheck(cudaError_t status) {
  assert(status == cudaSuccess);
  return status;
}
__global__ void kernel() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
}
cudaError_t host(void *p, cudaStream_t stream, cudaEvent_t event) {
  (void)cudaFree(p);
  static_cast<void>(cudaFree(p));
  cudaStreamQuery(stream);
  cudaEventQuery(event);
  cudaGetLastError();
  cudaCreateChannelDesc<float>();
  debugCheck(cudaFree(p));
  VIA_SLOT(cudaFree(p));
  cudaError_t kept = ({ cudaFree(p); });
  while (cudaFree(p)) {}
  return kept ? kept : cudaFree(p);
}
