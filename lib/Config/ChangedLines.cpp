#include "Config/ChangedLines.h"
#include "Process/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <climits>

using llvm::StringRef;

namespace cudafix {

static llvm::Expected<std::string> git(StringRef Folder,
                                       std::vector<std::string> Arguments) {
  Arguments.insert(Arguments.begin(), {"git", "--literal-pathspecs"});
  // The variable would overrule --unified.
  auto Ran =
      runProcess({std::move(Arguments), Folder.str(), {{"GIT_DIFF_OPTS", ""}}});
  if (!Ran)
    return Ran.takeError();
  if (!Ran->succeeded())
    return llvm::createStringError(
        Ran->Err.empty()
            ? "it shares no history with HEAD; is the clone shallow?"
            : StringRef(Ran->Err).trim());
  return StringRef(Ran->Out).trim().str();
}

llvm::Expected<ChangedLines> ChangedLines::since(StringRef Ref,
                                                 StringRef Folder) {
  auto Base =
      git(Folder, {"merge-base", "--end-of-options", Ref.str(), "HEAD"});
  if (!Base)
    return llvm::createStringError("cannot compare with '" + Ref +
                                   "': " + toString(Base.takeError()));
  return ChangedLines(*Base, Folder.str());
}

std::vector<ChangedLines::Range>
ChangedLines::askGit(const std::string &File) const {
  auto Tracked =
      llvm::expectedToOptional(git(Folder, {"ls-files", "--", File}));
  auto Diff = llvm::expectedToOptional(
      git(Folder, {"diff", "--unified=0", "--inter-hunk-context=0", "--text",
                   "--ignore-cr-at-eol", "--no-color", "--no-ext-diff",
                   "--no-textconv", Commit, "--", File}));
  if (Tracked.value_or("").empty() || !Diff)
    return {{1, UINT_MAX}};
  std::vector<Range> Added;
  for (StringRef Line : llvm::split(*Diff, '\n')) {
    // "@@ -4,2 +5,3 @@", where a count of 1 is left out.
    StringRef New = Line.split('+').second;
    unsigned First = 0, Count = 1;
    if (!Line.starts_with("@@ -") || New.consumeInteger(10, First))
      continue;
    if (New.consume_front(","))
      New.consumeInteger(10, Count);
    if (Count)
      Added.push_back({First, First + Count});
  }
  return Added;
}

bool ChangedLines::touches(const std::string &File, unsigned First,
                           unsigned Last) {
  auto [Entry, IsNew] = Known.try_emplace(File);
  if (IsNew)
    Entry->second = askGit(File);
  return llvm::any_of(Entry->second, [&](const Range &Added) {
    return Added.Begin <= Last && First < Added.End;
  });
}

} // namespace cudafix
