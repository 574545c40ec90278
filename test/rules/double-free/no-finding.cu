// RUN: %check-rule %s double-free,dangling-temporary,use-after-free
struct Counted {
  float *data;
  int *owners = new int(1);
  Counted() { cudaMalloc(&data, 64); }
  Counted(const Counted &other) : data(other.data), owners(other.owners) { ++*owners; }
  ~Counted() {
    if (--*owners == 0)
      cudaFree(data);
  }
};
void shared() {
  Counted first;
  Counted second = first;
}

// A copy knows that it is not the object that allocated.
struct View {
  int *data;
  const View *owner;
  View() : owner(this) { cudaMalloc(&data, 64); }
  ~View() {
    if (owner == this)
      cudaFree(data);
  }
};
static void clear(View copy) { cudaMemset(copy.data, 0, 64); }
void viewed() {
  View all;
  clear(all);
  cudaMemset(all.data, 0, 64);
}

void cleared() {
  float *data;
  cudaMalloc(&data, 64);
  cudaFree(data);
  data = nullptr;
  cudaFree(data);
}
