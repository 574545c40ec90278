// The headers here have the shape of PyTorch's, which the tests do not need.
// RUN: %check-rule %s unchecked-launch,unchecked-call,kernel-bounds -- -I%S/Inputs/torch
#include <torch/extension.h>
// CHECK-FIXES: #include <c10/cuda/CUDAException.h>

template <class T> __global__ void twice(T *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    values[i] *= 2;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[kernel-bounds]
  // CHECK-FIXES: if (i < n)
}

void forward(at::Tensor values) {
  int n = values.numel();
  cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[unchecked-call]
  // CHECK-FIXES: C10_CUDA_CHECK(cudaSetDevice(0));
  AT_DISPATCH_FLOATING_TYPES(values.scalar_type(), [&] {
    twice<<<(n + 255) / 256, 256>>>(values.data_ptr<scalar_t>(), n);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[unchecked-launch]
    // CHECK-FIXES: {{^}}    C10_CUDA_KERNEL_LAUNCH_CHECK();
  });
}
