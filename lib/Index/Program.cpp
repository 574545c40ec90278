#include "Index/Program.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {

Program::Program(llvm::ArrayRef<const UnitSummary *> Units) : Units(Units) {
  for (const UnitSummary *Unit : Units) {
    for (const Function &Each : Unit->Code->Functions)
      if (Each.Body && (Each.Key.empty() ||
                        FunctionsByKey.try_emplace(Each.Key, &Each).second))
        Functions.push_back(&Each);
    for (const Variable &Each : Unit->Code->Variables) {
      bool First =
          Each.Defined && (Each.Key.empty() ||
                           VariablesByKey.try_emplace(Each.Key, &Each).second);
      if (First && Each.Kind >= Storage::Global)
        Globals.push_back(&Each);
    }
  }
  // What no file defines, as a pure virtual method, is still one thing.
  for (const UnitSummary *Unit : Units) {
    for (const Function &Each : Unit->Code->Functions)
      if (Each.Virtual && !Each.Key.empty())
        FunctionsByKey.try_emplace(Each.Key, &Each);
    for (const Variable &Each : Unit->Code->Variables)
      if (!Each.Key.empty())
        VariablesByKey.try_emplace(Each.Key, &Each);
  }
}

const Function *Program::resolve(const Function *Declared) const {
  const Function *Defined = FunctionsByKey.lookup(Declared->Key);
  return Defined ? Defined : Declared;
}

const Variable *Program::resolve(const Variable *Declared) const {
  return Declared->Key.empty() ? Declared
                               : VariablesByKey.lookup(Declared->Key);
}

std::vector<Prototype> Program::prototypes(const Function *Defined) const {
  std::vector<Prototype> Found;
  for (const UnitSummary *Unit : Units)
    for (const Function &Each : Unit->Code->Functions)
      if (resolve(&Each) == Defined)
        for (const Prototype &Declared : Each.Prototypes)
          if (llvm::none_of(Found, [&](const Prototype &Known) {
                return Known.Parameters == Declared.Parameters;
              }))
            Found.push_back(Declared);
  return Found;
}

std::vector<const Node *> Program::mentions(const Function *Defined) const {
  std::vector<const Node *> Found;
  for (const UnitSummary *Unit : Units)
    for (const Node &Each : Unit->Code->Nodes)
      if ((Each.is(NodeKind::Callable) || Each.is(NodeKind::Construct)) &&
          Each.Callee->Name == Defined->Name && resolve(Each.Callee) == Defined)
        Found.push_back(&Each);
  return Found;
}

std::vector<const Node *>
Program::libraryMentions(llvm::StringRef Suffix) const {
  std::vector<const Node *> Found;
  for (const UnitSummary *Unit : Units)
    for (const Node &Each : Unit->Code->Nodes)
      if (Each.is(NodeKind::Callable) && Each.Callee->Library &&
          Each.Callee->Name.ends_with(Suffix))
        Found.push_back(&Each);
  return Found;
}

bool Program::takesAddressOf(llvm::StringRef Suffix) const {
  return llvm::any_of(libraryMentions(Suffix),
                      [](const Node *Named) { return !isCalled(*Named); });
}

bool Program::isC(llvm::StringRef File) const {
  return llvm::any_of(Units, [&](const UnitSummary *Unit) {
    return Unit->IsC && Unit->File == File;
  });
}

} // namespace cudafix
