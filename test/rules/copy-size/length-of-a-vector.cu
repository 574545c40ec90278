// RUN: %check-rule %s copy-size
// Neither buffer's size is known, but a vector of ints counts no bytes.
#include <vector>
struct Graph { std::vector<int> edges; std::vector<char> packed; };
struct Uploader {
  float *weights;
  unsigned count;
  void send(const Graph &graph, const float *from) {
    count = graph.edges.size();
    cudaMemcpy(weights, from, count, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:31: warning: 'count' counts elements of type 'float'
    // CHECK-MESSAGES: unsafe fix: pass the size in bytes
    cudaMemcpy(weights, from, graph.packed.size(), cudaMemcpyHostToDevice);
  }
};
void use(Uploader &to, const Graph &graph, const float *from) { to.send(graph, from); }
