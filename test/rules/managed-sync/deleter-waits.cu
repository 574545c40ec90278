// RUN: %check-rule %s managed-sync,stream-order
#include <memory>
__global__ void count(int *total) { atomicAdd(total, 1); }
struct Join {
  void operator()(CUstream_st *stream) const { cudaStreamSynchronize(stream); }
};
int run(cudaStream_t raw) {
  int *total;
  cudaMallocManaged(&total, sizeof(int));
  std::unique_ptr<CUstream_st, Join> stream(raw);
  count<<<1, 64, 0, raw>>>(total);
  stream.reset();
  return *total;
}
