// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// The first sizeof(void *) bytes of a record are an owner tag, which is all that is cleared.
#include <cstdio>

struct Record {
  unsigned words[8];
};
void disown(Record *record) { cudaMemset(record, 0, sizeof(record)); }

int main() {
  Record h = {{1, 2, 3, 4, 5, 6, 7, 8}}, *d;
  static_assert(sizeof(d) == 2 * sizeof(unsigned), "the tag is two words");
  cudaMalloc(&d, sizeof(Record));
  cudaMemcpy(d, &h, sizeof(Record), cudaMemcpyHostToDevice);
  disown(d);
  cudaMemcpy(&h, d, sizeof(Record), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool passed = h.words[0] == 0 && h.words[1] == 0 && h.words[2] == 3 && h.words[7] == 8;
  puts(passed ? "ok" : "wrong");
  return passed ? 0 : 1;
}
