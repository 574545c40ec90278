// Code that also builds with HIP gains no name that only CUDA has.
// REQUIRES: cusolverDn.h
// RUN: %check-rule %s unchecked-call
#ifdef USE_HIP
#define gpuSuccess hipSuccess
#define gpublasSetStream hipblasSetStream
#else
#include <cublas_v2.h>
#define gpuSuccess cudaSuccess
#define gpublasSetStream cublasSetStream
#endif
// CHECK-FIXES: int callStatus_ = (__VA_ARGS__);
// CHECK-FIXES-NOT: CUBLAS_STATUS_SUCCESS
int main() { gpublasSetStream(nullptr, 0); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cublasSetStream'
// CHECK-FIXES: int main() { CHECK_GPU_CALL(gpublasSetStream(nullptr, 0)); }
