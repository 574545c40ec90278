// REQUIRES: cublas.h
// RUN: %check-rule %s removed-api
#include <cublas.h>
// CHECK-MESSAGES: :[[@LINE-1]]:11: warning: since CUDA 12, cublas.h cannot stand beside cublas_v2.h
// CHECK-FIXES-NOT: cublas.h
// CHECK-FIXES: #include <cublas_v2.h>
#include <cublas_v2.h>
void make(cublasHandle_t *handle) { cublasCreate(handle); }
