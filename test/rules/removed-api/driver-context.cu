// REQUIRES: cuda-13
// RUN: %check-rule %s removed-api
#include <cuda.h>
CUresult open(CUcontext *context, CUdevice device) {
  return cuCtxCreate(context, 0, device);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: since CUDA 13, 'cuCtxCreate' takes creation parameters
  // CHECK-FIXES: #if CUDA_VERSION >= 13000
  // CHECK-FIXES-NEXT: return cuCtxCreate(context, NULL, 0, device);
  // CHECK-FIXES-NEXT: #else
  // CHECK-FIXES-NEXT: return cuCtxCreate(context, 0, device);
}
