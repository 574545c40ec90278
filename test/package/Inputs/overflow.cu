void upload(float *device) {
  float field[4 << 20] = {};
  cudaMemcpy(device, field, sizeof field, cudaMemcpyHostToDevice);
}
