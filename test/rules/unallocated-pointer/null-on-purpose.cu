// RUN: %check-rule %s unallocated-pointer
#include <vector>
void optional(const float *host) {
  float *bias = nullptr;
  for (unsigned todo = !!bias; todo; todo &= todo - 1)
    cudaMemcpy(bias, host, 64, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'bias' is used on the device
  // CHECK-MESSAGES: unsafe fix:
}

void setLater(std::vector<float **> &slots, float *base, const float *host) {
  float *part;
  slots.push_back(&part);
  part = nullptr;
  for (float **slot : slots)
    *slot = base;
  cudaMemcpy(part, host, 64, cudaMemcpyHostToDevice);
}
