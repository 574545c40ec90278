// The members that cudaDeviceProp and cudaPointerAttributes have lost.
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Port/Port.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// A properties struct carries no device number, but it does name the card.
constexpr StringRef Helper =
    R"cuda(#if defined(__CUDA_RUNTIME_API_H__) && !defined(CUDAFIX_DEVICE_ATTRIBUTE)
#define CUDAFIX_DEVICE_ATTRIBUTE
/* Asks the device that these properties were read from. */
static inline int deviceAttribute(struct cudaDeviceProp properties, enum cudaDeviceAttr attribute) {
  char address[32];
  int device = 0, value = 0;
  snprintf(address, sizeof address, "%04x:%02x:%02x.0", properties.pciDomainID, properties.pciBusID,
           properties.pciDeviceID);
  if (cudaDeviceGetByPCIBusId(&device, address) != cudaSuccess ||
      cudaDeviceGetAttribute(&value, attribute, device) != cudaSuccess)
    fprintf(stderr, "cannot read attribute %d of the GPU at %s\n", (int)attribute, address);
  return value;
}
#endif
)cuda";

bool isOnlyRead(const Outline &Code, const Stmt *Node) {
  while (isa_and_nonnull<ParenExpr>(Code.parent(Node)))
    Node = Code.parent(Node);
  const Stmt *Above = Code.parent(Node);
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(Above))
    return !Binary->isAssignmentOp() || Binary->getLHS() != Node;
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(Above);
  return !Unary ||
         (!Unary->isIncrementDecrementOp() && Unary->getOpcode() != UO_AddrOf);
}

} // namespace

llvm::Expected<Fix> portMember(const Outline &Code, const MemberExpr &Member,
                               const Successor &Next) {
  const ParsedUnit &Unit = Code.Unit;
  std::optional<Span> Whole = writtenSpan(Unit, Member.getSourceRange()),
                      Tail = writtenSpan(Unit, {Member.getOperatorLoc(),
                                                Member.getMemberLoc()});
  if (!isOnlyRead(Code, &Member))
    return llvm::createStringError(
        "the program sets the member, or takes its address");
  if (!Whole || !Tail || Member.isImplicitAccess() || Tail->End != Whole->End)
    return llvm::createStringError(
        "a macro outside the project writes the member");
  Fix Result{Safety::Safe,
             "ask for it in the new way",
             {},
             {},
             /*KeepsBehaviour=*/true};
  StringRef Dot = Member.isArrow() ? "->" : ".";
  if (Next.Change == Successor::Attribute) {
    if (Code.declares("deviceAttribute") &&
        llvm::none_of(Code.functions(), [](const FunctionOutline &Each) {
          return Each.Decl->getNumParams() == 2 &&
                 Each.Decl->getNameAsString() == "deviceAttribute" &&
                 Each.Decl->getParamDecl(0)->getName() == "properties";
        }))
      return llvm::createStringError(
          "the project has a 'deviceAttribute' of its own");
    Result.Edits = {
        insertBefore(*Whole, Member.isArrow() ? "deviceAttribute(*"
                                              : "deviceAttribute("),
        {*Tail, ", " + Next.Replacement.rsplit(' ').second.str() + ")"}};
    Result.Needs = {{Whole->File,
                     {"<cuda_runtime.h>", "<stdio.h>"},
                     "deviceAttribute",
                     Helper.str()}};
    return Result;
  }
  if (Next.Name == "cooperativeMultiDeviceLaunch") {
    if (Member.getBase()->HasSideEffects(Unit.Context))
      return llvm::createStringError("the properties have to be evaluated");
    return Fix{Safety::Safe,
               "say that no device has it, as the launch itself is gone",
               {{*Whole, "0 /* CUDA 13 has no multi-device launch */"}},
               {},
               true};
  }
  std::string Object =
      (textOf(Unit, {Whole->File, Whole->Begin, Tail->Begin}) + Dot).str();
  if (Next.Name == "memoryType" &&
      Member.getBase()->HasSideEffects(Unit.Context))
    return llvm::createStringError(
        "the attributes would have to be evaluated twice");
  const Stmt *Node = &Member;
  // Managed memory used to count as device memory.
  if (const auto *Test = dyn_cast_or_null<BinaryOperator>(Code.consumer(Node));
      Test && Test->isEqualityOp() && Next.Name == "memoryType") {
    std::optional<Span> All = editableSpan(Unit, Test->getSourceRange());
    const auto *Kind =
        dyn_cast<DeclRefExpr>(Test->getRHS()->IgnoreParenImpCasts());
    if (All && Kind && isa<EnumConstantDecl>(Kind->getDecl())) {
      bool Equals = Test->getOpcode() == BO_EQ;
      Result.Edits = {
          Kind->getDecl()->getName() != "cudaMemoryTypeDevice"
              ? Edit{*Whole, Object + "type"}
              : Edit{*All,
                     llvm::formatv(
                         "({0}type {1} cudaMemoryTypeDevice {2} {0}type {1} "
                         "cudaMemoryTypeManaged)",
                         Object, Equals ? "==" : "!=", Equals ? "||" : "&&")}};
      return Result;
    }
  }
  const char *Pattern =
      Next.Name == "memoryType"  ? "({0}type == cudaMemoryTypeManaged ? "
                                   "cudaMemoryTypeDevice : {0}type)"
      : Next.Name == "isManaged" ? "({0}type == cudaMemoryTypeManaged)"
                                 : "({0}asyncEngineCount > 0)";
  Result.Edits = {{*Whole, llvm::formatv(Pattern, Object)}};
  return Result;
}

} // namespace cudafix::syntax
