// The project's checks that can be named at a place, and where they are used.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_VISIBLECHECKS_H
#define CUDAFIX_SYNTAXRULES_CHECKS_VISIBLECHECKS_H

#include "SyntaxRules/Checks/FailureStyle.h"
#include "SyntaxRules/Checks/ProjectCheck.h"

namespace cudafix::syntax {

struct CheckRequest {
  const StatusKind &Status;
  /// The call or launch.
  const clang::Stmt *At;
  std::string File;
  /// The most demanding shape that fits there.
  CheckShape AllowedShape;
  bool MayStop = true;
  /// False when the check gets cudaGetLastError() instead of At.
  bool WrapsNode = true;
  /// At is a statement of the file, so more lines can follow it.
  bool HasOwnLines = false;
  /// Why a right run may have this failure; empty if none would.
  llvm::StringRef Doubt;
};

/// How near to a place a check is already in use.
enum class Usage { None, InProject, InFile, InFunction };

class VisibleChecks {
public:
  VisibleChecks(const Outline &Code, const StatusUses &Uses,
                const ErrorSlot &Slot, const Conventions &ProjectStyle,
                const FailureStyles &Styles);

  /// Of those that fit and are accepted, the one that is used nearest, and then
  /// most often. Null if there is none.
  const ProjectCheck *
  best(const CheckRequest &Request,
       llvm::function_ref<bool(const ProjectCheck &, Usage)> Accepts) const;
  /// Why the check cannot stand there; empty if it can.
  llvm::StringRef whyUnfit(const ProjectCheck &Candidate,
                           const CheckRequest &Request) const;
  /// Whether one more use of the check could change a run without failures.
  bool hasSideEffects(const ProjectCheck &Candidate) const;
  Usage usageOf(llvm::StringRef Name, const clang::Stmt *At) const;
  const clang::MacroInfo *macroAt(llvm::StringRef Name,
                                  const clang::Stmt *At) const;
  /// Another configuration builds this code for HIP, or its like.
  bool isPortable(const clang::Stmt *At) const;
  /// What code that also builds with HIP calls the runtime's Name; else Name.
  /// Nothing if that code has no word for it.
  std::optional<llvm::StringRef> spell(llvm::StringRef Name,
                                       const clang::Stmt *At) const;

private:
  bool isHiddenIn(const ProjectCheck &Candidate,
                  const FunctionOutline &In) const;
  llvm::StringRef aliasOf(llvm::StringRef Name, const clang::Stmt *At) const;

  const Outline &Code;
  const StatusUses &Uses;
  const Conventions &ProjectStyle;
  const FailureStyles &Styles;
  std::set<std::pair<llvm::StringRef, const FunctionOutline *>> UsedInFunction;
  std::set<std::pair<llvm::StringRef, clang::FileID>> UsedInFile;
  mutable std::map<const StatusKind *, std::set<llvm::StringRef>> UsedForStatus;
  mutable std::map<const StatusKind *, std::vector<ProjectCheck>> Candidates;
  /// A call in one use of each macro.
  llvm::DenseMap<const clang::MacroInfo *, const clang::Stmt *> Expansions;
  mutable llvm::DenseMap<
      std::pair<const clang::MacroInfo *, const clang::FunctionDecl *>, bool>
      SideEffects;
  /// The macros that stand for one name each, by that name.
  mutable std::optional<std::map<llvm::StringRef, llvm::StringRef>> Aliases;
};

/// True if the call mentions a name for which IsHidden holds.
bool mentionsAny(const clang::Stmt *Call,
                 llvm::function_ref<bool(llvm::StringRef)> IsHidden);

} // namespace cudafix::syntax

#endif
