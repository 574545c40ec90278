// The summaries of one program's files, joined by the keys of their names.
#ifndef CUDAFIX_INDEX_PROGRAM_H
#define CUDAFIX_INDEX_PROGRAM_H

#include "Index/Summary.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

namespace cudafix {

class Program {
public:
  explicit Program(llvm::ArrayRef<const UnitSummary *> Units);

  /// The definition, in whichever file; Declared itself if there is none.
  const Function *resolve(const Function *Declared) const;
  const Variable *resolve(const Variable *Declared) const;

  /// Null for a library.
  const Function *main() const { return FunctionsByKey.lookup("main"); }
  /// Every function that has a body, once.
  llvm::ArrayRef<const Function *> functions() const { return Functions; }
  /// The variables that outlive calls, once each.
  llvm::ArrayRef<const Variable *> globals() const { return Globals; }
  /// Every declaration of the function that any of the files sees, once.
  std::vector<Prototype> prototypes(const Function *Defined) const;
  /// Every node that names the function.
  std::vector<const Node *> mentions(const Function *Defined) const;
  /// Every node that names a library's function whose name ends so.
  std::vector<const Node *> libraryMentions(llvm::StringRef Suffix) const;
  /// Whether such a function may be called through a pointer.
  bool takesAddressOf(llvm::StringRef Suffix) const;
  /// Whether the file is compiled as C.
  bool isC(llvm::StringRef File) const;

private:
  std::vector<const UnitSummary *> Units;
  std::vector<const Function *> Functions;
  std::vector<const Variable *> Globals;
  llvm::StringMap<const Function *> FunctionsByKey;
  llvm::StringMap<const Variable *> VariablesByKey;
};

} // namespace cudafix

#endif
