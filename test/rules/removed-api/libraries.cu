// REQUIRES: cuda-13
// RUN: %check-rule %s removed-api
#include <cub/warp/warp_reduce.cuh>
#include <thrust/functional.h>
struct Half : thrust::unary_function<int, float> {};
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'thrust::unary_function' was removed in CUDA 13
// CHECK-FIXES: struct Half : cccl_compat::unary_function<int, float> {};
int larger(int a, int b) { return cub::Max()(a, b); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cub::Max' was removed in CUDA 13; use cuda::maximum<>
// CHECK-FIXES: return cuda::maximum<>()(a, b);
