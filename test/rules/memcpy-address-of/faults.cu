// RUN: %check-rule %s memcpy-address-of
#include <memory>
#include <vector>
__constant__ int limits[4];
static void copy(void *to, const void *from, size_t bytes) {
  cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}
void pointer(int *d, int n) {
  int *host = new int[n];
  cudaMemcpy(d, (void *)&host, n * sizeof(int), cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this is the address of 'host' itself{{.*}} [memcpy-address-of]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMemcpy(d, (void *)host, n * sizeof(int),
}
void arrayParameter(float *d, float host[64]) {
  copy(d, &host, 256);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this is the address of 'host'{{.*}} [memcpy-address-of]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: copy(d, host, 256);
}
void vector(int *d, const std::vector<int> *v) {
  copy(d, &*v, v->size() * sizeof(int));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this is the address of '*v'{{.*}} [memcpy-address-of]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: copy(d, v->data(), v->size()
}
void smartPointer(int *d, std::unique_ptr<int[]> &owner, int n) {
  copy(&owner, d, n * sizeof(int));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this is the address of 'owner'{{.*}} [memcpy-address-of]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: copy(owner.get(), d,
}
void symbol(const int *host) {
  cudaMemcpyToSymbol((char *)&limits, host, 16);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this call takes the symbol 'limits'{{.*}} [memcpy-address-of]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMemcpyToSymbol(limits, host, 16);
}
