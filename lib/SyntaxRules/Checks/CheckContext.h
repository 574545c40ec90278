// What the two error-check rules know about a file, and how either finds room
// for a check.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_CHECKCONTEXT_H
#define CUDAFIX_SYNTAXRULES_CHECKS_CHECKCONTEXT_H

#include "Edit/Statements.h"
#include "SyntaxRules/Checks/CheckChooser.h"
#include "SyntaxRules/Checks/Tolerance.h"

namespace cudafix::syntax {

/// Where a call or launch stands in the text.
struct CheckSite {
  Span Bytes;
  /// Set if it is a statement of its own, outside any macro's argument.
  std::optional<StatementText> Statement;
  /// The "if" or loop whose unbraced body it is.
  std::optional<BodyHead> Governor;
  CheckShape Room = CheckShape::Expression;
  /// Another statement can follow it directly, though a macro is involved.
  bool IsInBlock = false;
};

class CheckContext {
public:
  CheckContext(const Outline &Code, const Settings &Chosen)
      : Code(Code), Chosen(Chosen), Uses(Code), Slot(Code, Uses),
        Limits(Code, Slot, Chosen.Failure), Chooser(Code, Uses, Slot, Chosen) {}

  /// The error says why the text cannot be edited.
  llvm::Expected<CheckSite> siteOf(const clang::Stmt *Node) const;
  /// A finding at Node that explains any limit on its check.
  Finding describe(const clang::Stmt *Node, std::string Message,
                   const Tolerance &Limit) const;

  /// An edit in a macro's body reaches every expansion. This withdraws it
  /// unless all of them asked for it. Each finding comes with its call or
  /// launch.
  std::vector<Finding>
  agreed(std::vector<std::pair<const clang::Stmt *, Finding>> Found) const;

  const Outline &Code;
  const Settings &Chosen;
  const StatusUses Uses;
  const ErrorSlot Slot;
  const Tolerances Limits;
  const CheckChooser Chooser;

private:
  llvm::Expected<Span> bytesOf(const clang::Stmt &Node) const;
};

} // namespace cudafix::syntax

#endif
