// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The first flag is cleared whole, and then its low byte is set.
void mark(unsigned *flags) {
  cudaMemset(flags, 0, sizeof(unsigned));
  cudaMemset(flags, 1, 1);
}
