#include "Analysis/Followed.h"
#include "llvm/ADT/DenseSet.h"

namespace cudafix {
namespace {

const Loss *firstLoss(const Launch &Started, const Symbols &Atoms) {
  const Loss *First = Started.Unfollowed;
  auto Note = [&](const Loss *Cause) { First = First ? First : Cause; };
  for (const Value *Count :
       llvm::concat<const Value *const>(Started.Blocks, Started.Threads))
    Note(Atoms.lossIn(Count->Number));
  for (const Access *Each : Started.Accesses) {
    const Object &Buffer = *Each->Address->Target;
    if (Buffer.Kind == ObjectKind::Temporary)
      continue;
    Note(Buffer.Size ? Atoms.lossIn(*Buffer.Size) : Buffer.Cause);
    Note(Atoms.lossIn(Each->Address->Number));
  }
  return First;
}

} // namespace

Coverage coverageOf(const Program &Code, const Trace &Run,
                    std::vector<GiveUp> OfRules) {
  Coverage All{.GiveUps = std::move(OfRules)};
  auto Record = [&](const Loss &Cause, const Node *Near) {
    const Node *At = Cause.Where && Cause.Where->Where ? Cause.Where : Near;
    All.GiveUps.push_back({At ? At->Where.span() : Span(), Cause.Reason.str()});
  };
  for (const Loss *Each : Run.GiveUps)
    Record(*Each, nullptr);
  llvm::DenseSet<const Function *> Unfollowed;
  for (const Launch &Each : Run.Launches) {
    const Loss *Cause = firstLoss(Each, Run.Atoms);
    All.Launches.push_back({Each.Expr->Where.span(), !Cause});
    if (Cause) {
      Record(*Cause, Each.Expr);
      Unfollowed.insert(Each.Kernel);
    }
  }
  for (const Function *Each : Code.functions())
    if (Each->Runs == Side::Kernel)
      All.Kernels.push_back(
          {Each->Where.span(), Each->Code && !Unfollowed.contains(Each)});
  return mergeCoverage(&All);
}

} // namespace cudafix
