// The open documents, each analysed again whenever it or what it reads changes.
// One analysis runs at a time, and is cancelled as soon as it is stale.
#ifndef CUDAFIX_LSP_DOCUMENTS_H
#define CUDAFIX_LSP_DOCUMENTS_H

#include "Driver/Workers.h"
#include "Lsp/Queries.h"
#include "llvm/Support/Chrono.h"

namespace cudafix::lsp {

class Documents {
public:
  using Publisher =
      std::function<void(const OpenText &, llvm::ArrayRef<Problem>)>;

  Documents(const ServerOptions &Options, Publisher Publish)
      : Options(Options), Publish(std::move(Publish)) {}
  Documents(const Documents &) = delete;
  ~Documents() { cancel(); }

  void update(const std::string &File, OpenText Buffer);
  void close(const std::string &File);
  /// Analyses and publishes until the descriptor has input.
  void workUntilReadable(int Input);

  /// Of the present text, so it may have to wait. None for a file that is not
  /// open.
  llvm::ArrayRef<Problem> problemsIn(const std::string &File);
  llvm::Expected<llvm::json::Value>
  repair(const std::string &File, const std::optional<FindingKey> &Only) const;
  /// Grows with each change of a text.
  std::int64_t generation() const { return Generation; }

private:
  struct State {
    Analysis Latest;
    bool IsStale = true;
    /// Of Latest.DependsOn, when they were last changed; 0 if they do not
    /// exist.
    std::vector<llvm::sys::TimePoint<>> Stamps;
  };

  void invalidate(const std::string &Changed);
  void noticeChangesOnDisk();
  void start(const std::string &File);
  void finish();
  void accept(llvm::Expected<std::string> Output);
  void cancel();

  const ServerOptions &Options;
  Publisher Publish;
  OpenTexts Open;
  std::map<std::string, State> States;
  std::int64_t Generation = 0;
  /// It goes first, as the user is looking at it.
  std::string LastEdited;
  std::optional<Worker> Running;
  std::string RunningFor;
  llvm::sys::TimePoint<> RunningSince;
};

} // namespace cudafix::lsp

#endif
