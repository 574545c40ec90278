// REQUIRES: cusolverDn.h
// RUN: %check-rule %s unchecked-call
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse.h>
#include <cusolverDn.h>
// CHECK-FIXES-NOT: _CUDA_CALL

void calls(bool both) {
  cublasSetStream(nullptr, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cublasSetStream'
  // CHECK-FIXES: _CUBLAS_CALL(cublasSetStream(nullptr, 0));
  cufftSetStream(0, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cufftSetStream'
  // CHECK-FIXES: _CUFFT_CALL(cufftSetStream(0, 0));
  curandSetStream(nullptr, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'curandSetStream'
  // CHECK-FIXES: _CURAND_CALL(curandSetStream(nullptr, 0));
  cusparseSetStream(nullptr, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cusparseSetStream'
  // CHECK-FIXES: _CUSPARSE_CALL(cusparseSetStream(nullptr, 0));
  cusolverDnSetStream(nullptr, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cusolverDnSetStream'
  // CHECK-FIXES: _CUSOLVER_CALL(cusolverDnSetStream(nullptr, 0));
}
