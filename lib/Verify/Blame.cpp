#include "Verify/Blame.h"
#include "Verify/Judge.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace cudafix::verifier {
namespace {

/// Two runs can agree by chance, so a fix is accused only after this many.
constexpr unsigned RunsToBeSure = 5;

FixSet joined(FixSet One, const FixSet &Other) {
  set_union(One, Other);
  return One;
}

/// Checks come first: where a fix causes an error and a check reports it, the
/// later of the two gets the blame.
SmallVector<size_t> lineUp(const FixSet &Fixes, const FixSet &Base,
                           const VerifyRequest &Request) {
  auto Suspects = to_vector(set_difference(Fixes, Base));
  std::ranges::stable_partition(
      Suspects, [&](size_t Fix) { return Request.Fixes[Fix].IsErrorCheck; });
  return Suspects;
}

std::optional<Blame> blameBuild(Bench &Lab, const FixSet &Fixes) {
  const VerifyRequest &Request = Lab.setting().Request;
  // Code that needs a removed API builds only once that is replaced.
  for (const FixSet &Base :
       {Original, set_difference(Fixes, errorChecksIn(Fixes, Request))}) {
    if (!Lab.build(Base).Built)
      continue;
    auto [Fix, Bad] =
        bisect(Base, lineUp(Fixes, Base, Request),
               [&](const FixSet &Some) { return !Lab.build(Some).Built; });
    return Blame{Fix, "it breaks the build", Lab.build(Bad).BuildErrors};
  }
  return std::nullopt;
}

class Inquiry {
public:
  explicit Inquiry(Witness Program)
      : Program(Program), Request(Program.Lab.setting().Request) {}

  std::optional<Blame> into(const FixSet &Fixes) const {
    if (Fixes.empty())
      return std::nullopt;
    return Program.isClean(Fixes) ? intoOutput(Fixes) : intoFailure(Fixes);
  }

private:
  /// A clean version with some of Fixes, to search from.
  std::optional<FixSet> cleanBase(const FixSet &Fixes) const {
    for (const FixSet &Base :
         {Original, set_difference(Fixes, errorChecksIn(Fixes, Request)),
          repairsIn(Fixes, Request)})
      if (Program.isClean(Base))
        return Base;
    return std::nullopt;
  }

  std::optional<Blame> intoFailure(const FixSet &Fixes) const {
    std::optional<FixSet> Base = cleanBase(Fixes);
    if (!Base)
      return std::nullopt;
    // If the checks alone report a failure, it is older than the other fixes,
    // which are then judged without them.
    const FixSet Checks = errorChecksIn(Fixes, Request);
    if (Program.checkReport(Fixes) &&
        Program.checkReport(joined(*Base, Checks)))
      return into(set_difference(Fixes, Checks));
    if (!Program.observe(*Base, RunsToBeSure).isClean())
      return std::nullopt;
    return accuse(*Base, Fixes, [](const FixSet &) { return false; });
  }

  std::optional<Blame> intoOutput(const FixSet &Fixes) const {
    if (!Program.isClean(Original) || Program.followsRepair(Fixes) ||
        !surelyDiffer(Original, Fixes))
      return std::nullopt;
    // A repair may change the output; the other fixes must leave it as it is.
    const FixSet Base = repairsIn(Fixes, Request);
    if (Base == Fixes || !Program.isClean(Base) || !surelyDiffer(Base, Fixes))
      return std::nullopt;
    return accuse(Base, Fixes, [&](const FixSet &Some) {
      return Program.compare(Base, Some).Result == Likeness::Different;
    });
  }

  bool surelyDiffer(const FixSet &Reference, const FixSet &Fixes) const {
    Likeness First = Program.compare(Reference, Fixes).Result;
    if (First == Likeness::Same || First == Likeness::Incomparable)
      return false;
    return Program.observe(Fixes, RunsToBeSure).isClean() &&
           Program.observe(Reference, RunsToBeSure).isClean() &&
           Program.compare(Reference, Fixes).Result == Likeness::Different;
  }

  Blame accuse(const FixSet &Base, const FixSet &Fixes,
               function_ref<bool(const FixSet &)> ChangesOutput) const {
    auto [Fix, Bad] =
        bisect(Base, lineUp(Fixes, Base, Request), [&](const FixSet &Some) {
          return !Program.isClean(Some) || ChangesOutput(Some);
        });
    if (Program.isClean(Bad))
      return {Fix, "it changes the output",
              "\n" + Program.compare(Base, Bad).Detail, Program.Index};
    return {Fix, "it makes the program fail",
            "\nwith it, the program " + describeFailure(Program, Bad),
            Program.Index};
  }

  Witness Program;
  const VerifyRequest &Request;
};

} // namespace

std::pair<size_t, FixSet> bisect(const FixSet &Base, ArrayRef<size_t> Suspects,
                                 function_ref<bool(const FixSet &)> IsBad) {
  auto WithFirst = [&](size_t Count) {
    FixSet Fixes = Base;
    set_union(Fixes, Suspects.take_front(Count));
    return Fixes;
  };
  size_t Good = 0, Bad = Suspects.size();
  while (Bad - Good > 1) {
    size_t Middle = Good + (Bad - Good) / 2;
    (IsBad(WithFirst(Middle)) ? Bad : Good) = Middle;
  }
  return {Suspects[Bad - 1], WithFirst(Bad)};
}

std::optional<Blame> findCulprit(Bench &Lab, const FixSet &Fixes) {
  if (!Lab.build(Fixes).Built)
    return Lab.isBroken() ? std::nullopt : blameBuild(Lab, Fixes);
  Lab.investigate(Fixes);
  for (size_t Index = 0; Index < Lab.programs().size() && !Lab.isBroken();
       ++Index)
    if (std::optional<Blame> Found = Inquiry({Lab, Index}).into(Fixes))
      return Found;
  return std::nullopt;
}

} // namespace cudafix::verifier
