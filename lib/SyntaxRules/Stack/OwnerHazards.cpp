#include "SyntaxRules/Stack/OwnerHazards.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

bool isSetjmp(StringRef Call) {
  Call.consume_front("__builtin");
  return llvm::is_contained({"setjmp", "sigsetjmp"}, Call.ltrim('_'));
}

/// Some C libraries raise their errors with longjmp.
bool isLongjmp(StringRef Call) {
  Call.consume_front("__builtin");
  return llvm::is_contained({"longjmp", "siglongjmp", "png_error", "lua_error",
                             "luaL_error", "Rf_error"},
                            Call.ltrim('_'));
}

bool inspectsMemory(StringRef Call) {
  return llvm::is_contained(
      {"pthread_attr_getstack", "pthread_attr_getstackaddr",
       "__builtin_frame_address", "__builtin_stack_address", "mallinfo",
       "mallinfo2"},
      Call);
}

llvm::DenseSet<const FunctionOutline *>
withCallers(const Outline &Code, std::vector<const FunctionOutline *> Pending) {
  llvm::DenseSet<const FunctionOutline *> All;
  while (!Pending.empty()) {
    const FunctionOutline *Next = Pending.back();
    Pending.pop_back();
    if (Next && All.insert(Next).second)
      for (const Expr *Site : Next->CallSites)
        Pending.push_back(Code.owner(Site));
  }
  return All;
}

bool isAllocator(const FunctionDecl &Defined) {
  OverloadedOperatorKind Operator = Defined.getOverloadedOperator();
  return !isa<CXXMethodDecl>(Defined) &&
         (Operator == OO_New || Operator == OO_Array_New ||
          (Defined.isExternC() && Defined.getIdentifier() &&
           Defined.getName() == "malloc"));
}

bool installsHandler(const Outline &Code, const Stmt *Node) {
  const auto *Assignment = dyn_cast<BinaryOperator>(Node);
  if (!Assignment || Assignment->getOpcode() != BO_Assign)
    return Code.calleeName(Node) == "signal";
  const auto *Field = dyn_cast<MemberExpr>(Assignment->getLHS());
  return Field && Field->getMemberDecl()->getIdentifier() &&
         llvm::is_contained({"sa_handler", "sa_sigaction"},
                            Field->getMemberDecl()->getName());
}

bool hasCallersOutsideTheGraph(const Outline &Code, const FunctionOutline &In) {
  const auto *Method = dyn_cast<CXXMethodDecl>(In.Decl);
  return In.escapes() || Code.hasUnseenCallers(In) ||
         (Method && (Method->isVirtual() || Method->isOverloadedOperator() ||
                     isa<CXXDestructorDecl>(Method)));
}

} // namespace

OwnerHazards::OwnerHazards(const Outline &Code) {
  std::vector<const FunctionOutline *> Setters, Leavers, Allocators, Handlers,
      Inspectors;
  for (const FunctionOutline &In : Code.functions()) {
    if (In.IsInstantiation)
      continue;
    if (isAllocator(*In.Decl))
      Allocators.push_back(&In);
    for (const Stmt *Node : In.Statements) {
      if (isSetjmp(Code.calleeName(Node)))
        Setters.push_back(&In);
      else if (isLongjmp(Code.calleeName(Node)))
        Leavers.push_back(&In);
      else if (inspectsMemory(Code.calleeName(Node)))
        Inspectors.push_back(&In);
      else if (installsHandler(Code, Node))
        llvm::append_range(Handlers, functionsNamedIn(Code, Node));
    }
  }
  Inspecting = withCallers(Code, std::move(Inspectors));
  InAllocator = Code.reachableFrom(std::move(Allocators));
  InSignalHandler = Code.reachableFrom(std::move(Handlers));
  if (Setters.empty() && Leavers.empty())
    return;

  Jumping = withCallers(Code, std::move(Leavers));
  Jumping.insert_range(Setters);
  for (const FunctionOutline &In : Code.functions())
    if (!In.IsInstantiation && hasCallersOutsideTheGraph(Code, In))
      Setters.push_back(&In);
  MayBeLeft = Code.reachableFrom(std::move(Setters));
}

StringRef OwnerHazards::obstacleIn(const FunctionOutline &In) const {
  if (Jumping.contains(&In))
    return "longjmp would skip the destructor that frees it";
  if (InAllocator.contains(&In))
    return "the program's own allocator calls this function";
  return "";
}

StringRef OwnerHazards::doubtIn(const FunctionOutline &In) const {
  if (MayBeLeft.contains(&In))
    return "a longjmp may leave this function, and would leak the array";
  if (InSignalHandler.contains(&In))
    return "this may run in a signal handler, where allocation can deadlock";
  if (!InAllocator.empty())
    return "the program's own allocator may count or refuse the allocation";
  if (Inspecting.contains(&In))
    return "the program inspects its stack or heap, and may notice the move";
  return "";
}

} // namespace cudafix::syntax
