// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// A request that shrinks until it is granted is no fault, however large at first.
int main() {
  char *buffer = nullptr;
  for (size_t bytes = size_t(1) << 50; bytes; bytes >>= 10) {
    cudaMalloc(&buffer, bytes);
    if (buffer) break;
  }
  cudaMemset(buffer, 0, 1);
}
