// With no check in the project, each function fails in its own way.
// RUN: %check-rule %s unchecked-call
//--- app/main.cu
int main() {
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceSynchronize'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaDeviceSynchronize());
}
//--- app/part.cu
void part(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-FIXES: void part(float *d) { CHECK_CUDA_CALL(cudaMemset(d, 0, 4)); }
//--- lib/plain.cu
void plain(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-MESSAGES: note: the check only warns: this may be a library
// CHECK-FIXES: void plain(float *d) { WARN_CUDA_CALL(cudaMemset(d, 0, 4)); }
//--- lib/returns.cu
cudaError_t status(float *h) {
  float *d;
  cudaMalloc(&d, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMalloc'
  // CHECK-FIXES: TRY_CUDA_CALL(cudaMalloc(&d, 4));
  cudaMemset(d, 0, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-MESSAGES: note: the check only warns: a return would skip the clean-up below
  // CHECK-FIXES: WARN_CUDA_CALL(cudaMemset(d, 0, 4));
  return cudaFree(d);
}
bool verdict(float *d) {
  if (cudaMemset(d, 0, 4) != cudaSuccess)
    return false;
  cudaMemset(d, 1, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-FIXES: if (cudaMemset(d, 1, 4) != cudaSuccess)
  // CHECK-FIXES-NEXT: return false;
  return true;
}
cudaError_t jumps() {
  float *d = nullptr;
  cudaError_t error = cudaMalloc(&d, 4);
  if (error != cudaSuccess) {
    goto done;
  }
  cudaMemset(d, 2, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-FIXES: error = cudaMemset(d, 2, 4);
  // CHECK-FIXES-NEXT: if (error != cudaSuccess) {
  // CHECK-FIXES-NEXT: goto done;
  // CHECK-FIXES-NEXT: }
done:
  cudaFree(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaFree'
  // CHECK-FIXES: WARN_CUDA_CALL(cudaFree(d));
  return error;
}
//--- lib/throws.cu
#include <stdexcept>
void validates(float *d) {
  if (!d)
    throw std::invalid_argument("no buffer");
  cudaMemset(d, 0, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-FIXES: ENSURE_CUDA_CALL(cudaMemset(d, 0, 4));
}
extern "C" void forC(float *d) { cudaMemset(d, 1, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-FIXES: { WARN_CUDA_CALL(cudaMemset(d, 1, 4)); }
