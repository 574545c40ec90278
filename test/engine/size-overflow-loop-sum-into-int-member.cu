// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A total that a loop adds up in size_t is kept in an int member, which later sizes a clear.
#include <cstdio>

struct Pool {
    char *base;
    int length;
};

static void open_pool(Pool *pool) {
    size_t parts[3] = {1000000000, 900000000, 600000000}, total = 0;
    for (int part = 0; part < 3; ++part) total += parts[part];
    cudaMalloc(&pool->base, total);
    pool->length = total;
}

int main() {
    Pool pool;
    open_pool(&pool);
    if (cudaMemset(pool.base, 0, pool.length * sizeof(char)) != cudaSuccess) return 1;  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [size-overflow]
    cudaFree(pool.base);
    std::puts("ok");
    return 0;
}
