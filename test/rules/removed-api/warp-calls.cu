// REQUIRES: cuda-13
// RUN: %check-rule %s removed-api --unsafe-fixes
__global__ void votes(int *values) {
  int own = __shfl_down(values[threadIdx.x], 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: '__shfl_down' does not build for sm_70 or later
  // CHECK-MESSAGES: fixed: name the lanes that reach it
  // CHECK-FIXES: __shfl_down_sync(0xffffffff, values[threadIdx.x], 1);
  if (threadIdx.x % 32 < 16)
    own += __ballot(own > 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: '__ballot'
  // CHECK-FIXES: __ballot_sync(0x0000ffff, own > 0);
  if (values[threadIdx.x])
    own += __any(own);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: '__any'
  // CHECK-MESSAGES: fixed: name the active lanes
  // CHECK-FIXES: __any_sync(__activemask(), own);
#if __CUDA_ARCH__ >= 300
  own += __shfl_xor(own, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: '__shfl_xor'
  // CHECK-FIXES: __shfl_xor_sync(0xffffffff, own, 1);
#else
  own += __shfl_up(own, 1);
  // CHECK-FIXES: __shfl_up(own, 1);
#endif
  asm("shfl.idx.b32 %0, %0, 0, 31;" : "+r"(own));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'shfl'
  // CHECK-FIXES: "shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;"
  values[threadIdx.x] = own;
}
void run(int *values) { votes<<<1, 64>>>(values); }
