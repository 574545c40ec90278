// Picks the check for one place: the one that the settings name, else one of
// the project's that suits, else one that fails as the function does.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_CHECKCHOOSER_H
#define CUDAFIX_SYNTAXRULES_CHECKS_CHECKCHOOSER_H

#include "Core/Finding.h"
#include "SyntaxRules/Checks/FailureStyle.h"
#include "SyntaxRules/Checks/VisibleChecks.h"

namespace cudafix::syntax {

struct Check {
  /// Empty where Jump is written out instead.
  std::string Name;
  CheckShape Shape = CheckShape::Expression;
  /// False if a comma outside parentheses would split the argument.
  bool TakesCommas = true;
  OnError Reaction = OnError::Exit;
  std::vector<Need> Needs;
  /// It is not the project's own.
  bool IsAdded = false;
  Safety Level = Safety::Safe;
  std::optional<Handler> Jump;
  /// Why it only warns, or is unsafe.
  std::string Remark;
};

inline constexpr llvm::StringLiteral PyTorchCheck = "C10_CUDA_CHECK";

class CheckChooser {
public:
  CheckChooser(const Outline &Code, const StatusUses &Uses,
               const ErrorSlot &Slot, const Settings &Chosen,
               const Conventions &ProjectStyle)
      : Styles(Code, Slot, ProjectStyle),
        Visible(Code, Uses, Slot, ProjectStyle, Styles), Code(Code),
        Chosen(Chosen), ProjectStyle(ProjectStyle) {}

  /// The error says why no check fits.
  llvm::Expected<Check> choose(const CheckRequest &Request) const;

  /// True for a check that only warns, in a project that has checks of its own
  /// and none that does. Its authors would sooner leave the call as it is.
  bool isForeignWarning(const Check &Picked, const CheckRequest &Request) const;

  const FailureStyles Styles;
  const VisibleChecks Visible;

private:
  llvm::Expected<Check> named(const CheckRequest &Request) const;
  Check cautious(const CheckRequest &Request) const;
  Check automatic(const CheckRequest &Request) const;
  Check returning(const CheckRequest &Request) const;
  Check reacting(const CheckRequest &Request, OnError Reaction) const;
  Check warning(const CheckRequest &Request, llvm::StringRef Why) const;
  Check reuse(const CheckRequest &Request, const ProjectCheck &Found) const;
  /// A test of the status that ends as the project's own handlers do.
  std::optional<Check> byHand(const CheckRequest &Request,
                              OnError Reaction) const;
  bool hasProjectCheck(const CheckRequest &Request) const;
  std::optional<Check> fromPyTorch(const CheckRequest &Request) const;
  std::optional<Check> fromHeader(const CheckRequest &Request) const;
  Check own(const CheckRequest &Request, OnError Reaction) const;

  const Outline &Code;
  const Settings &Chosen;
  const Conventions &ProjectStyle;
};

} // namespace cudafix::syntax

#endif
