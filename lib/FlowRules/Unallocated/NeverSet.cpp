#include "FlowRules/Unallocated/NeverSet.h"
#include "Cuda/Api.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {
namespace {

const Type *pointee(const Node &Expr) {
  return Expr.IsAddress || Expr.Ty->Kind != TypeKind::Pointer
             ? Expr.Ty
             : Expr.Ty->Element;
}

const Api *apiOf(const Node *Call) {
  return Call && Call->is(NodeKind::Call) && Call->Callee &&
                 Call->Callee->Library
             ? findApi(Call->Callee->Name)
             : nullptr;
}

class MemberSearch {
public:
  MemberSearch(const Node &Member, const Program &Code)
      : Code(Code), Field(*Code.resolve(Member.Var)),
        Owner(Member.child(0) ? pointee(*Member.child(0)) : nullptr) {}

  bool run() {
    auto MaySet = [&](const Node &Part) { return maySet(Part); };
    // Code in a file that was not read can name a global.
    bool IsWhole = llvm::none_of(Code.functions(), [&](const Function *Each) {
      return anyNode(Each->Body, [&](const Node &Part) {
        return Part.is(NodeKind::Callable) && !Part.Callee->Library &&
               !Part.Callee->Pure && !Code.resolve(Part.Callee)->Body;
      });
    });
    return Code.main() &&
           (Owner ? !Owner->Fields.empty() && !isUnion(*Owner)
                  : IsWhole && Field.Defined && !Field.HasAttribute &&
                        !anyNode(Field.Initial,
                                 [](const Node &Part) {
                                   return Part.Var || Part.Callee;
                                 })) &&
           llvm::none_of(Code.functions(),
                         [&](const Function *Each) {
                           return anyNode(Each->Body, MaySet);
                         }) &&
           llvm::none_of(Code.globals(),
                         [&](const Variable *Each) {
                           return (!IsWhole && !Each->Key.empty() &&
                                   reaches(Each->Ty)) ||
                                  anyNode(Each->Initial, MaySet);
                         }) &&
           IsReleased;
  }

private:
  static bool isUnion(const Type &Ty) {
    return Ty.Fields.size() > 1 && Ty.Fields.back()->Offset == 0;
  }

  /// Whether the member is among the bytes of a Ty.
  bool holds(const Type *Ty) const {
    return (Owner && Ty->Name == Owner->Name) ||
           ((Ty->Kind == TypeKind::Array ||
             Ty->Model == Container::FixedArray) &&
            holds(Ty->Element)) ||
           llvm::any_of(Ty->Fields,
                        [&](const Variable *Each) { return holds(Each->Ty); });
  }
  bool reaches(const Type *Ty) const {
    return holds(Ty) || (Ty->Element && reaches(Ty->Element));
  }

  bool isSetOrTested(const Node &Named) {
    if (!Named.Parent)
      return true;
    const Node &User = *Named.Parent;
    if (User.is(NodeKind::Assign))
      return !withoutCasts(User.child(1))->is(NodeKind::Constant);
    if (!User.is(NodeKind::Load))
      return true;
    const Node *Reader = consumerOf(User);
    const Api *Entry = apiOf(Reader);
    IsReleased |= Entry && Entry->Does == Effect::Release &&
                  Entry->Allocator == Family::Device;
    return !Reader ||
           !(Reader->is(NodeKind::Call) || Reader->is(NodeKind::Launch) ||
             Reader->is(NodeKind::Subscript) || Reader->is(NodeKind::Declare) ||
             Reader->is(Operator::Add));
  }

  /// A record may lose its type to be cleared, released or uploaded, or on the
  /// way to a thread's function.
  static bool isHarmlessCast(const Node &Cast) {
    const Node *Call = consumerOf(Cast);
    if (const Api *Entry = apiOf(Call))
      return Entry->Does == Effect::Fill || Entry->Does == Effect::Release ||
             (Entry->Does == Effect::Copy && encloses(Call->child(2), &Cast) &&
              Entry->Roles.substr(1).starts_with("S"));
    return Call && Call->is(NodeKind::Call) && !pointee(Cast)->Size &&
           llvm::any_of(llvm::drop_begin(Call->Children), [](const Node *Each) {
             return withoutCasts(Each)->is(NodeKind::Callable);
           });
  }

  bool mayPun(const Node &Cast) const {
    const Node &From = *Cast.child(0);
    bool Had = holds(pointee(From)), Has = holds(pointee(Cast));
    if (Had == Has || Cast.Ty->Name == "bool" || From.is(NodeKind::Constant))
      return false;
    if (Had)
      return !isHarmlessCast(Cast);
    const Variable *Given = variableRead(&From);
    const Api *Entry = apiOf(&From);
    return Given ? Given->Kind != Storage::Parameter || pointee(From)->Size
                 : !Entry || Entry->Does != Effect::Allocate;
  }

  bool isHiddenWriter(const Node &Call) const {
    const Function *Callee = Call.Callee ? Code.resolve(Call.Callee) : nullptr;
    if (Callee && Callee->Body)
      return Callee->HidesDeviceCode || Callee->HidesHostCode;
    // The library's containers, and a record's own copies, only move records.
    return !Callee ||
           (!apiOf(&Call) &&
            (!Callee->Owner || Callee->Name.starts_with("emplace") ||
             (Callee->Owner->Model == Container::None &&
              !Call.is(NodeForm::Trivial) && Callee->Name != "operator=")));
  }

  bool maySet(const Node &Part) {
    auto HasRecord = [&](const Node *Each) {
      return Each && Each->Ty && reaches(Each->Ty);
    };
    switch (Part.Kind) {
    case NodeKind::Name:
      return Code.resolve(Part.Var) == &Field && isSetOrTested(Part);
    case NodeKind::Member:
      if (Part.Var && Code.resolve(Part.Var) == &Field)
        return isSetOrTested(Part);
      return isUnion(*pointee(*Part.child(0))) &&
             holds(pointee(*Part.child(0)));
    case NodeKind::Cast:
      return mayPun(Part);
    case NodeKind::Aggregate:
      return holds(Part.Ty) && !Part.Children.empty();
    case NodeKind::Unknown:
      return HasRecord(&Part) || llvm::any_of(Part.Children, HasRecord);
    case NodeKind::Call:
    case NodeKind::Launch:
      return (HasRecord(&Part) || llvm::any_of(Part.Children, HasRecord)) &&
             isHiddenWriter(Part);
    default:
      return false;
    }
  }

  const Program &Code;
  const Variable &Field;
  /// Null for a global.
  const Type *Owner;
  bool IsReleased = false;
};

} // namespace

bool isReleasedButNeverSet(const Node &Member, const Program &Code) {
  return MemberSearch(Member, Code).run();
}

} // namespace cudafix
