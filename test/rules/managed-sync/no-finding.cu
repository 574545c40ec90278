// RUN: %check-rule %s managed-sync
void waitElsewhere();
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
int main(int argc, char **) {
  int *v, sum = 0;
  cudaMallocManaged(&v, 128 * sizeof(int));
  fill<<<1, 64>>>(v);
  sum += v[100];
  cudaStreamSynchronize(0);
  sum += v[0];
  fill<<<1, 64>>>(v);
  waitElsewhere();
  if (argc > 1)
    fill<<<1, 64>>>(v);
  else
    sum += v[0];
  return sum;
}
