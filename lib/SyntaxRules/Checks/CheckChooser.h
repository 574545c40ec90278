// Picks the check for one place: the one that the settings name, else one of
// the project's that suits, else cudafix's own.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_CHECKCHOOSER_H
#define CUDAFIX_SYNTAXRULES_CHECKS_CHECKCHOOSER_H

#include "SyntaxRules/Checks/ErrorSlot.h"
#include "SyntaxRules/Checks/ProjectCheck.h"

namespace cudafix::syntax {

struct CheckRequest {
  const StatusKind &Status;
  /// The call or launch.
  const clang::Stmt *At;
  std::string File;
  /// The most demanding shape that fits there.
  CheckShape Room;
  bool MayStop = true;
  /// False when the check gets cudaGetLastError() instead of At.
  bool WrapsNode = true;
};

struct Check {
  std::string Name;
  CheckShape Shape = CheckShape::Expression;
  /// False if a comma outside parentheses would split the argument.
  bool TakesCommas = true;
  std::vector<Need> Needs;
};

class CheckChooser {
public:
  CheckChooser(const Outline &Code, const StatusUses &Uses,
               const ErrorSlot &Slot, const Settings &Chosen);

  /// The error says why no check fits.
  llvm::Expected<Check> choose(const CheckRequest &Request) const;

  /// True if the file already hands statuses to that macro or function.
  bool isInUse(llvm::StringRef Name, clang::FileID File) const {
    return UsedInFile.contains({Name, File});
  }

private:
  std::optional<Check> named(const CheckRequest &Request) const;
  const ProjectCheck *reusable(const CheckRequest &Request,
                               OnError Reaction) const;
  Check own(const CheckRequest &Request, OnError Reaction) const;
  bool fits(const ProjectCheck &Candidate, const CheckRequest &Request) const;
  const clang::MacroInfo *macroAt(llvm::StringRef Name,
                                  const clang::Stmt *At) const;

  const Outline &Code;
  const StatusUses &Uses;
  const Settings &Chosen;
  /// The macros and functions that already take a status, and where.
  std::set<std::pair<llvm::StringRef, const FunctionOutline *>> UsedInFunction;
  std::set<std::pair<llvm::StringRef, clang::FileID>> UsedInFile;
  mutable std::map<const StatusKind *, std::vector<ProjectCheck>> Candidates;
};

} // namespace cudafix::syntax

#endif
