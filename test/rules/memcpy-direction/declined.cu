// RUN: %check-rule %s memcpy-direction
static void send(void *to, void *from) {
  cudaMemcpy(to, from, 4, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: the kind is cudaMemcpyHostToDevice{{.*}} [memcpy-direction]
  // CHECK-MESSAGES: no fix:
}
void bothWays() {
  int host = 0, *d;
  cudaMalloc(&d, 4);
  send(d, &host);
  send(&host, d);
}
void eitherSide() {
  int host = 0, *managed;
  cudaMallocManaged(&managed, 4);
  cudaMemcpy(&host, managed, 4, cudaMemcpyDeviceToHost);
  cudaMemcpy(&host, managed, 4, cudaMemcpyHostToHost);
  cudaMemcpy(managed, &host, 4, cudaMemcpyDefault);
}
