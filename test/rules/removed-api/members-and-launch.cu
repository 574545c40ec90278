// REQUIRES: cuda-13
// RUN: %check-rule %s removed-api
struct Board {
  int clockRate;
};
int speed(const cudaDeviceProp *device, Board own) {
  return device->clockRate + own.clockRate;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'clockRate' was removed in CUDA 13
  // CHECK-FIXES: return deviceAttribute(*device, cudaDevAttrClockRate) + own.clockRate;
}

bool spansDevices(cudaDeviceProp device) { return device.cooperativeMultiDeviceLaunch; }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cooperativeMultiDeviceLaunch'
// CHECK-FIXES: { return 0 /* CUDA 13 has no multi-device launch */; }

bool onDevice(cudaPointerAttributes of) {
  return of.memoryType == cudaMemoryTypeDevice;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'memoryType'
  // CHECK-FIXES: return (of.type == cudaMemoryTypeDevice || of.type == cudaMemoryTypeManaged);
}

__global__ void fill(int *values) {}
void launch(int *values) {
  cudaConfigureCall(dim3(2), dim3(32));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cudaConfigureCall'
  cudaSetupArgument(&values, sizeof values, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cudaSetupArgument'
  cudaLaunch(fill);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cudaLaunch'
  // CHECK-FIXES: void *arguments[] = {&values};
  // CHECK-FIXES-NEXT: cudaLaunchKernel((const void *)fill, dim3(2), dim3(32), arguments, 0, 0)
}
