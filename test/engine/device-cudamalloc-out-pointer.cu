// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Device code allocates into a slot that the host made.
__global__ void b(float **o) { cudaMalloc((void **)o, 400); }
int main() { float **o; (void)cudaMalloc(&o, sizeof(float *)); b<<<1,1>>>(o); (void)cudaDeviceSynchronize(); }
