// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// Nothing is known of the size but that it sizes a buffer.
struct Sizes { size_t frame; };
void reserve(float **d, const Sizes &all) { cudaMalloc(d, all.frame); }
void upload(float *d, float *frame, const Sizes &all) {
  cudaMemcpy(d, &frame, all.frame, cudaMemcpyHostToDevice);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [memcpy-address-of]
}
