// RUN: %check-rule %s managed-sync --on-error=exit --unsafe-fixes
__global__ void count(int *total) { *total = 7; }

// Asking whether a stream captures does not make it capture.
int asked(cudaStream_t stream) {
  int *total;
  cudaMallocManaged(&total, sizeof(int));
  cudaStreamCaptureStatus status;
  cudaStreamGetCaptureInfo(stream, &status);
  count<<<1, 1, 0, stream>>>(total);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [managed-sync]
  // CHECK-FIXES: count<<<1, 1, 0, stream>>>(total);
  // CHECK-FIXES-NEXT: CHECK_CUDA_CALL(cudaDeviceSynchronize());
  return *total;
}

int captured(cudaStream_t stream, cudaGraph_t *graph) {
  int *total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  count<<<1, 1, 0, stream>>>(total);
  int before = *total;
  cudaStreamEndCapture(stream, graph);
  return before;
}
