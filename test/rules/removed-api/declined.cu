// REQUIRES: cuda-13
// RUN: %check-rule %s removed-api --no-compile
texture<float, 1> samples;
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'texture' was removed in CUDA 12; use a cudaTextureObject_t
// CHECK-MESSAGES: no fix: there is no one-to-one successor
__global__ void read(float *out) { *out = tex1Dfetch(samples, 0); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'tex1Dfetch' was removed in CUDA 12

int host(float *d, const cudaDeviceProp &device) {
  cudaBindTexture(0, samples, d, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}use cudaCreateTextureObject
  return device.clockRate;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}use cudaDeviceGetAttribute with cudaDevAttrClockRate
}
