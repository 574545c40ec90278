// RUN: %check-rule %s memcpy-address-of
__device__ unsigned errors;
unsigned download() {
  void *where;
  unsigned count;
  cudaGetSymbolAddress(&where, errors);
  cudaMemcpy(&count, &where, sizeof(unsigned), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: this is the address of 'where' itself
  // CHECK-FIXES: cudaMemcpy(&count, where, sizeof(unsigned), cudaMemcpyDeviceToHost);
  return count;
}
