// RUN: %check-rule %s stream-order
__global__ void produce(int *values) { values[threadIdx.x] = 1; }
__global__ void consume(const int *values, int *out) { out[threadIdx.x] = values[threadIdx.x]; }

int hostReadsEarly(int *values) {
  int *pinned;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocHost(&pinned, sizeof(int));
  cudaMemcpyAsync(pinned, values, sizeof(int), cudaMemcpyDeviceToHost, stream);
  return *pinned;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this access may read memory while a copy is still writing it
  // CHECK-MESSAGES: note: nothing waits for this
  // CHECK-MESSAGES: fixed: wait for the stream
  // CHECK-FIXES: cudaStreamSynchronize(stream)
  // CHECK-FIXES-NEXT: return *pinned;
}

void eventIsNotAwaited(int *out, bool waits) {
  int *values;
  cudaStream_t first, second;
  cudaEvent_t ready;
  cudaMalloc(&values, 32 * sizeof(int));
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&ready);
  produce<<<1, 32, 0, first>>>(values);
  cudaEventRecord(ready, first);
  consume<<<1, 32, 0, second>>>(values, out);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this kernel may read memory while a kernel is still writing it
  // CHECK-MESSAGES: fixed: wait for the event
  // CHECK-FIXES: cudaStreamWaitEvent(second, ready, 0)
}

void legacyStreamWaits(int *out) {
  int *values;
  cudaStream_t first;
  cudaMalloc(&values, 32 * sizeof(int));
  cudaStreamCreate(&first);
  produce<<<1, 32, 0, first>>>(values);
  consume<<<1, 32>>>(values, out);
}

void disjointHalves() {
  int *values;
  cudaStream_t first, second;
  cudaMalloc(&values, 64 * sizeof(int));
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  produce<<<1, 32, 0, first>>>(values);
  produce<<<1, 32, 0, second>>>(values + 32);
}
