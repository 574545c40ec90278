// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A container that takes a count is given bytes, and no loop or kernel shows how much of it is used.
#include <cstdio>
#include <cstdlib>

template <typename T> struct Store {
    T *items = nullptr;
    size_t count = 0;
    void grow(size_t wanted) {
        count = wanted;
        cudaMallocManaged(&items, count * sizeof(T));
    }
    ~Store() { cudaFree(items); }
};

int main(int argc, char **argv) {
    size_t shapes = std::atoi(argc > 1 ? argv[1] : "300");
    Store<float> basis;
    basis.grow(shapes * shapes * sizeof(float));  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [alloc-size]
    if (basis.count / shapes != shapes) return 1;
    std::puts("ok");
    return 0;
}
