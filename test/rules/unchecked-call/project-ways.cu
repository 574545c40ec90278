// What the project does elsewhere decides what one file gets.
// REQUIRES: cusolverDn.h
// RUN: %check-rule %s unchecked-call
// RUN: grep -qE '^ {18}cudaMemcpyHostToDevice' %t/includes.cu
// RUN: not ls %t/cudafix_helpers.h
//--- checks.h
#pragma once
#include <cstdlib>
#include <stdio.h>
#define MUST(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
// CHECK-FIXES: #define MUST(call)
// CHECK-FIXES: #define CHECK_CUBLAS_CALL(...)
//--- includes.cu
#include "checks.h"
#include <cublas_v2.h>
void checkLast(const char *) { MUST(cudaGetLastError()); }
struct Owner {
  float *d;
  ~Owner() { cudaFree(d); }
  // CHECK-FIXES: ~Owner() { cudaFree(d); }
};
void calls(float *d, float *h, cublasHandle_t blas) {
  cudaMemcpy(d, h, 4,
             cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-2]]:{{.*}} warning: {{.*}}'cudaMemcpy'
  // CHECK-FIXES: MUST(cudaMemcpy(d, h, 4,
  cublasSetStream(blas, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cublasSetStream'
  // CHECK-FIXES: CHECK_CUBLAS_CALL(cublasSetStream(blas, 0));
  cudaMemset(d, 0, 4);
  checkLast("checked through the last error");
}
//--- lacks.cu
// CHECK-FIXES: #include "checks.h"
void lacks(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-FIXES: void lacks(float *d) { MUST(cudaMemset(d, 0, 4)); }
