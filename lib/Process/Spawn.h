// The system calls under runProcess and Lifeline: pipes, and starting a child.
#ifndef CUDAFIX_PROCESS_SPAWN_H
#define CUDAFIX_PROCESS_SPAWN_H

#include "Process/Process.h"
#include <sys/types.h>
#include <utility>

namespace cudafix {

class Descriptor {
public:
  explicit Descriptor(int Number) : Number(Number) {}
  Descriptor(Descriptor &&Other) noexcept
      : Number(std::exchange(Other.Number, -1)) {}
  ~Descriptor() { close(); }

  /// Negative once closed.
  int number() const { return Number; }
  void close();

private:
  int Number;
};

struct Pipe {
  Descriptor Read;
  Descriptor Write;

  static llvm::Expected<Pipe> open();
};

/// The child's standard streams; a negative one is /dev/null.
struct Streams {
  int In = -1;
  int Out = -1;
  int Err = -1;
};

/// Starts Request's command in process group Group, or in a new one for 0.
llvm::Expected<pid_t> spawn(const ProcessRequest &Request, Streams Standard,
                            pid_t Group);

} // namespace cudafix

#endif
