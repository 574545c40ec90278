float sum(const float *device) {
  cudaSetDevice(0);
  float host[1 << 15];
  cudaMemcpy(host, device, sizeof(host), cudaMemcpyDeviceToHost);
  cudaSetDevice(0);
  return host[0] + host[1];
}
