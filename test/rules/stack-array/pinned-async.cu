// An asynchronous copy allows pinning only if it is surely waited for.
// RUN: %check-rule %s stack-array --host-buffer=pinned
constexpr int N = 1 << 20;
void shutDown();

int awaited(int *d, cudaStream_t *streams) {
  int a[N], b[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES: :[[@LINE-2]]:{{.*}} warning: {{.*}}'b'
  // CHECK-FIXES: PinnedHostBuffer<int> a(N), b(N);
  cudaMemcpyAsync(a, d, sizeof a, cudaMemcpyDeviceToHost, streams[1]);
  cudaMemcpyAsync(b, d, sizeof b, cudaMemcpyDeviceToHost, streams[1]);
  cudaStreamSynchronize(streams[1]);
  return a[0] + b[0];
}
int otherStream(int *d, cudaStream_t one, cudaStream_t other) {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES-NEXT: note: not pinned: it may meet an asynchronous copy
  cudaMemcpyAsync(a, d, sizeof a, cudaMemcpyDeviceToHost, one);
  cudaStreamSynchronize(other);
  return a[0];
}
int sometimes(int *d, bool waits) {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES-NEXT: note: not pinned: it may meet an asynchronous copy
  cudaMemcpyAsync(a, d, sizeof a, cudaMemcpyDeviceToHost);
  if (waits)
    cudaDeviceSynchronize();
  return a[0];
}
void relayed(int *from, int *to, cudaStream_t one, cudaStream_t other) {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES-NEXT: note: not pinned: it may meet an asynchronous copy
  cudaMemcpyAsync(a, from, sizeof a, cudaMemcpyDeviceToHost, one);
  cudaMemcpyAsync(to, a, sizeof a, cudaMemcpyHostToDevice, other);
  cudaDeviceSynchronize();
}
int aliased(int *d) {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES-NEXT: note: not pinned: it may meet an asynchronous copy
  auto &same = a;
  cudaMemcpy(a, d, sizeof a, cudaMemcpyDeviceToHost);
  cudaMemcpyAsync(same, d, sizeof a, cudaMemcpyDeviceToHost);
  return a[0];
}
int callsOut(int *d) {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES-NEXT: note: not pinned: a function in another file may reset the device
  cudaMemcpy(a, d, sizeof a, cudaMemcpyDeviceToHost);
  shutDown();
  return a[0];
}
