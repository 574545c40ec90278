// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// Both usual ways to a device vector's raw pointer keep its length.
#include <thrust/device_vector.h>
__global__ void a(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i <= n) v[i] = 0; }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
__global__ void b(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i <= n) v[i] = 0; }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
void run(int n) {
  thrust::device_vector<float> v(n);
  a<<<(n + 255) / 256, 256>>>(thrust::raw_pointer_cast(&v[0]), n);
  b<<<(n + 255) / 256, 256>>>(v.data().get(), n);
}
