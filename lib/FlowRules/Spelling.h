// Writes a value in the program's own names, for use at another place.
#ifndef CUDAFIX_FLOWRULES_SPELLING_H
#define CUDAFIX_FLOWRULES_SPELLING_H

#include "FlowRules/Rewriter.h"

namespace cudafix {

struct Spelled {
  std::string Text;
  /// Needs parentheses to be multiplied.
  bool Loose = false;

  /// In parentheses unless it can follow a `*`.
  std::string factor() const {
    return Loose || Text.find_first_of("/%") != std::string::npos
               ? "(" + Text + ")"
               : Text;
  }
};

/// Spells a whole-number operation, given a way to spell its operands.
std::optional<Spelled> spellOperation(
    const Value &Result,
    llvm::function_ref<std::optional<Spelled>(const Value *)> SpellOperand);

/// The point just before Statement, which is running in Owner at Event.
Moment momentBefore(const Node &Statement, const Frame *Owner,
                    const Moment &Event);

/// Whether a local or a global can be named at At.
bool isVisible(const Object &Variable, const Moment &At);

/// A local or a parameter that holds a number for which Wanted is true at At;
/// the last one declared.
const Variable *findVariable(const Moment &At,
                             llvm::function_ref<bool(const Value &)> Wanted);

/// An expression that gives, at At, what Number was at Known. Nothing if it
/// depends on what cannot be named there, or on what changes in between.
std::optional<Spelled> spell(const Value *Number, const Moment &Known,
                             const Moment &At, const Rewriter &Text);

/// The same, for a pointer, a stream or an event.
std::optional<std::string> spellPointer(const Value *Pointer,
                                        const Moment &Known, const Moment &At,
                                        const Rewriter &Text);

/// `sizeof` of what Pointer, a result of typedPointer, points at, in a form
/// that is right at At for every instantiation. With Earlier, it is also right
/// at that node, where the pointer may not be declared yet.
std::optional<std::string> sizeOfElement(const Value *Pointer, const Frame *At,
                                         const Rewriter &Text,
                                         const Node *Earlier = nullptr);

} // namespace cudafix

#endif
