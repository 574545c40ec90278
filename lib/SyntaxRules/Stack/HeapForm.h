// The text that declares one array on the heap, in each form.
#ifndef CUDAFIX_SYNTAXRULES_STACK_HEAPFORM_H
#define CUDAFIX_SYNTAXRULES_STACK_HEAPFORM_H

#include "SyntaxRules/Stack/ArrayUses.h"

namespace cudafix::syntax {

/// What has been decided for one array.
struct HeapPlan {
  enum Form {
    /// std::vector<T> a(N), with the uses adapted.
    Container,
    /// auto a = std::make_unique<T[][M]>(N), with the uses adapted.
    Rows,
    /// An owner, and a reference of the original type. No use changes.
    Reference,
    /// An owner, and a pointer to the first element, for a run-time length.
    Pointer,
    /// A pointer from malloc, in C.
    Malloc,
  };
  Form Chosen = Container;
  bool IsPinned = false;
  /// Zeroing would cost time on every pass of a loop.
  bool SkipsZeroing = false;
};

/// How an array's declaration is spelled.
struct ArrayText {
  ArrayText(const Outline &Code, const Declaration &Whole,
            const Declarator &Part);

  const clang::VarDecl &Variable;
  /// The specifiers and any "*" before the name.
  std::string Head;
  /// The first length, and what follows its brackets. Length is empty if the
  /// declaration does not spell one.
  std::string Length, Tail;
  /// Head and Tail as a type, or the element of a std::array.
  std::string Element;
  std::string Suffix;
  /// Empty if there is none, or it only zeroes.
  std::string Initialiser;
  /// The specifiers and this declarator as they were written.
  std::string Original;
};

struct HeapText {
  /// Without their semicolons.
  std::vector<std::string> Statements;
  /// For a lone container, its type, so that neighbours can share it.
  std::string ContainerType;
  /// Of its uses, and in C of the ways out of its block.
  std::vector<Edit> UseEdits;
  std::vector<std::string> Includes;
};

/// The error says why the form cannot be written.
llvm::Expected<HeapText> writeHeapForm(const Outline &Code,
                                       const ArrayText &Text,
                                       const ArrayUses &Uses,
                                       const HeapPlan &Plan);

} // namespace cudafix::syntax

#endif
