// RUN: %check-rule %s dangling-temporary
struct Slab {
  int *cells;
  __device__ Slab(int n) : cells(new int[n]) {}
  __device__ ~Slab() { delete[] cells; }
};
__global__ void build(Slab *slab, int n) {
  *slab = Slab(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this temporary 'Slab' frees its buffer{{.*}} [dangling-temporary]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: new (slab) Slab(n);
}
struct Ints {
  int *p;
  explicit Ints(int n) { cudaMalloc(&p, n * sizeof(int)); }
  ~Ints() { cudaFree(p); }
};
void kept(int n) {
  int *d = Ints(n).p;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this temporary 'Ints'{{.*}} [dangling-temporary]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: Ints owner(n);
  // CHECK-FIXES-NEXT: int *d = owner.p;
  cudaMemset(d, 0, n * sizeof(int));
}
