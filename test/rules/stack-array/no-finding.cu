// Arrays that are small, bounded, or not on a host stack.
// RUN: %check-rule %s stack-array
#include <algorithm>
#include <cassert>
#include <cstring>
constexpr int N = 1 << 22;
struct Frame { float pixels[N]; };
void use(const void *);

void elsewhere(float parameter[N], Frame &frame) {
  static int kept[N];
  thread_local int each[N];
  float (&view)[N] = frame.pixels;
  char fits[1 << 20];
  use(kept), use(each), use(view), use(fits), use(parameter);
}
Frame returned() {
  Frame frame{};
  return frame;
}
__global__ void kernel(int *out, int i) {
  int local[1 << 19];
  *out = local[i] = i;
}

static void fromCallers(int count) { int a[count]; use(a); }
static void guarded(int n, int m, int k, int j) {
  if (n < 1 || n > 64)
    return;
  assert(m <= 100);
  if (k > 8)
    k = 8;
  int a[n * m], b[k];
  use(a), use(b);
  if (j < 32) {
    int c[j];
    use(c);
  }
}
int main(int argc, char **argv) {
  int input = atoi(argv[1]), streams = 4, devices;
  if (argc > 2)
    streams = 8;
  cudaGetDeviceCount(&devices);
  cudaStream_t perDevice[devices][streams];
  char *arguments[argc + 1], path[strlen(argv[0]) + 5];
  int capped[std::min(input, 256)], wrapped[input % 17], narrow[(unsigned char)input];
  int chosen[input < 10 ? input : 10];
  use(perDevice), use(arguments), use(path), use(capped), use(wrapped);
  use(narrow), use(chosen);
  fromCallers(3), fromCallers(streams);
  guarded(input, input, input, input);
}
