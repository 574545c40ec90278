#include "Driver/Blame.h"

namespace cudafix {
namespace {

/// So many culprits have a common cause, and a parse for each would take long.
constexpr size_t MaxSingledOut = 12;

struct Search {
  Trial Try;
  std::vector<FixId> Cleared;
  std::vector<Blamed> Culprits;

  void examine(llvm::ArrayRef<FixId> Group) {
    llvm::append_range(Cleared, Group);
    std::optional<std::string> Error = Try(Cleared);
    if (!Error)
      return;
    Cleared.resize(Cleared.size() - Group.size());
    if (Group.size() > 1 && Culprits.size() < MaxSingledOut) {
      examine(Group.take_front(Group.size() / 2));
      examine(Group.drop_front(Group.size() / 2));
      return;
    }
    std::string Subject = Group.size() == 1 ? "backed out: it"
                                            : "backed out: it or a fix near it";
    for (FixId Id : Group)
      Culprits.push_back({Id, Subject + " causes an error: " + *Error});
  }
};

} // namespace

std::vector<Blamed> findCulprits(llvm::ArrayRef<FixId> Suspects, Trial Try) {
  Search State{Try, {}, {}};
  State.examine(Suspects);
  return std::move(State.Culprits);
}

} // namespace cudafix
