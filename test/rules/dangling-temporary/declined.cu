// RUN: %check-rule %s dangling-temporary
struct Ints {
  int *p;
  explicit Ints(int n) { cudaMalloc(&p, n * sizeof(int)); }
  ~Ints() { cudaFree(p); }
};
struct Moving {
  int *p;
  explicit Moving(int n) { cudaMalloc(&p, n * sizeof(int)); }
  Moving &operator=(Moving &&other) {
    cudaFree(p);
    p = other.p;
    other.p = nullptr;
    return *this;
  }
  ~Moving() { cudaFree(p); }
};
__global__ void first(Ints v) { v.p[0] = 1; }
void byValue(int n) {
  Ints v(n);
  first<<<1, 1>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this temporary 'Ints'{{.*}} [dangling-temporary]
  // CHECK-MESSAGES: no fix:
}
static Ints make(int n) {
  Ints made(n);
  return made;
}
void sound(int n) {
  Moving m(1);
  m = Moving(n);
  cudaMemset(m.p, 0, 4);
  Ints named = make(n);
  cudaMemset(named.p, 0, 4);
  cudaMemset(Ints(n).p, 0, 4);
}
