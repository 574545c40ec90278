// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// The size is that of a pointer too, but the kind says that the source is on the device.
void fetch(long *host, long *device) {
  cudaMemcpy(host, &device, sizeof(long), cudaMemcpyDeviceToHost);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [memcpy-address-of]
}
