// A length that counts GPUs, streams or dimensions is small.
// REQUIRES: cusolverDn.h
// RUN: %check-rule %s stack-array
#include <cufft.h>
#include <vector>
struct Cluster {
  int gpus;
};
void perStream(int n) {
  cudaStream_t streams[n];
  float *buffers[n];
  buffers[0] = nullptr, streams[0] = nullptr;
}
void perDevice(const Cluster &cluster) {
  double results[cluster.gpus];
  for (int i = 0; i < cluster.gpus; ++i)
    results[i] = cudaSetDevice(i);
}
void perHandle(const std::vector<cudaEvent_t> &events) {
  float times[events.size()];
  times[0] = 0;
}
void perDimension(cufftHandle *plan, int dimensions) {
  int sizes[dimensions];
  cufftPlanMany(plan, dimensions, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1);
}
