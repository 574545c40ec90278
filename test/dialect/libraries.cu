// Thrust, CUB and libcu++ are found, and work with extended lambdas.
// RUN: %check-rule %s unchecked-call -- --extended-lambda
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <cuda/std/functional>
#include <thrust/device_vector.h>
#include <thrust/transform.h>
#ifndef __CUDACC_EXTENDED_LAMBDA__
#error "needs --extended-lambda"
#endif

__global__ void sum(int *p) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  cooperative_groups::this_thread_block().sync();
  *p = Reduce(storage).Sum(p[threadIdx.x]);
}
void twice(thrust::device_vector<int> &values) {
  auto scale = [] __device__(int x) -> int { return 2 * x; };
  static_assert(__nv_is_extended_device_lambda_closure_type(decltype(scale)), "");
  thrust::transform(values.begin(), values.end(), values.begin(), scale);
}

void start() {
  cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: {{[A-Z_]+}}(cudaSetDevice(0));
}
