// The text that corrects one size.
#include "Analysis/Origin.h"
#include "Core/Text.h"
#include "FlowRules/Sizes/Definition.h"
#include "FlowRules/Sizes/SizeRepair.h"
#include "FlowRules/Sizes/Wrappers.h"
#include "FlowRules/Spelling.h"
#include "llvm/ADT/StringExtras.h"

namespace cudafix {
namespace {

class Repairer {
public:
  Repairer(FlowContext &Context, const SizeFault &Fault)
      : Context(Context), Text(Context.Text), Fault(Fault),
        Argument(writtenArgument(Fault.Size, Context.Code)) {}

  std::optional<Edit> edit() const {
    switch (Fault.Is) {
    case Mistake::Count:
      return scale();
    case Mistake::WrongType:
      return retype();
    case Mistake::PointerForBuffer:
      if (Fault.Measure)
        return measure();
      // How many elements were meant is plain only for one struct.
      return Fault.Prover.empty() && elementOf(Fault.Typed)->isScalar()
                 ? std::nullopt
                 : retype();
    case Mistake::ScaledTwice:
      return unscale();
    case Mistake::TooLarge:
      return std::nullopt;
    }
    return std::nullopt;
  }

private:
  Moment here() const {
    return momentBefore(*Argument->Expr, Argument->In, *Fault.At);
  }

  /// Whether some other call rightly uses the text at Part as it stands.
  bool isRightElsewhere(const Node *Part) const {
    return llvm::any_of(Context.Run.Calls, [&](const ApiCall &Other) {
      if (!Other.Bytes || !derivesFrom(Other.Bytes, [&](const Value &Each) {
            return Each.Expr == Part;
          }))
        return false;
      const SizeFault *Same = Context.Sizes.ofArgument(Other, Other.Bytes);
      if (Same && Same->Typed)
        return elementOf(Same->Typed)->Size != elementOf(Fault.Typed)->Size;
      return Part != Argument->Expr ||
             llvm::any_of(pointersOf(Other), [&](const Value *Pointer) {
               return Pointer->Target && Pointer->Target->Size == Other.total();
             });
    });
  }

  std::optional<Edit> replaceArgument(std::string Replacement) const {
    if (!Argument->Expr->Editable || isRightElsewhere(Argument->Expr))
      return std::nullopt;
    return replace(*Argument->Expr, std::move(Replacement));
  }

  /// Whether a size belongs to this buffer, or to none.
  bool mayBorrow(const Value &Size) const {
    const ApiCall *Own = Fault.Allocated
                             ? Fault.Allocated->Call
                             : static_cast<const ApiCall *>(Fault.At);
    const Value *Source = sourceOf(&Size);
    bool Others = false;
    for (const ApiCall &Each : Context.Run.Calls)
      if (Own && Each.Allocated && Each.Bytes &&
          sourceOf(Each.Bytes) == Source) {
        if (llvm::any_of(pointersOf(*Own), [&](const Value *Pointer) {
              return Pointer->Target == Each.Allocated;
            }))
          return true;
        Others = true;
      }
    return !Others;
  }

  /// A wrapper that knows the type, and to which all callers give a count, is
  /// itself the one at fault. One caller is enough in the wrapper's own file,
  /// if the parameter is too narrow to be meant for bytes.
  std::optional<Edit> scaleInWrapper() const {
    const Value &Size = *Fault.Size;
    if (&Size == Argument || !Size.Expr->Editable ||
        Fault.Typed->In != Size.In ||
        (!Context.Code.main() && !Size.In->Callee->Key.empty()))
      return std::nullopt;
    std::set<Span> Callers;
    for (const ApiCall &Call : Context.Run.Calls) {
      if (!Call.Bytes || !Call.Bytes->Expr ||
          Call.Bytes->Expr->Where != Size.Expr->Where)
        continue;
      const SizeFault *Own = Context.Sizes.ofArgument(Call, Call.Bytes);
      // A buffer whose use is not seen takes no harm from growing.
      if (!Own && Call.Allocated)
        if (auto Alike =
                guessSizeFault(Call, Call.Bytes, Call.Count, Call.Typed);
            Alike && Alike->Is == Mistake::Count)
          continue;
      if (!Own || Own->Is != Mistake::Count || Own->Prover.empty() ||
          Own->Doubtful)
        return std::nullopt;
      Callers.insert(
          writtenArgument(Call.Bytes, Context.Code)->Expr->Where.span());
    }
    bool TakesCount = Context.Code.mentions(Size.In->Callee).size() == 1 &&
                      withoutCasts(Size.Expr)->Ty->Size < 8 &&
                      Size.Expr->Where.File == Argument->Expr->Where.File &&
                      Context.Code.main() &&
                      Context.Code.main()->Where.File == Size.Expr->Where.File;
    std::optional<std::string> Unit =
        Callers.size() > 1 || TakesCount
            ? sizeOfElement(Fault.Typed, Size.In, Text)
            : std::nullopt;
    if (!Unit)
      return std::nullopt;
    return replace(*Size.Expr, Text.factor(*Size.Expr) + " * " + *Unit);
  }

  std::optional<Edit> scale() const {
    if (std::optional<Edit> Inside = scaleInWrapper())
      return Inside;
    if (std::optional<Edit> AtOrigin =
            scaleDefinition(Fault, Argument, Context))
      return AtOrigin;
    const Variable *Holder = findVariable(here(), [&](const Value &Held) {
      return Held.Number == Fault.Size->Number * elementOf(Fault.Typed)->Size &&
             isInBytes(&Held) && mayBorrow(Held);
    });
    if (Holder && !Argument->In->Callee->Instantiated)
      return replaceArgument(Holder->Name.str());
    std::optional<std::string> Unit =
        sizeOfElement(Fault.Typed, Argument->In, Text);
    if (!Unit)
      return std::nullopt;
    if (Fault.Allocated && Fault.Allocated->Call &&
        Fault.Allocated->Call->Count && Fault.Size->Number == 1)
      return replaceArgument(*Unit);
    return replaceArgument(Text.factor(*Argument->Expr) + " * " + *Unit);
  }

  /// A shared array's type as the kernel spells it, if In spells it that way
  /// too.
  std::optional<std::string> sizeOfSharedElement(const Frame *In) const {
    const Variable *Declared = Fault.Allocated ? Fault.Allocated->Var : nullptr;
    if (!Declared)
      return std::nullopt;
    llvm::StringRef Line =
        Text.file(Declared->Where.File).take_front(Declared->Where.Begin);
    size_t Start = Line.rfind("__shared__");
    llvm::StringRef Written =
        Line.substr(Start).drop_while(isIdentifierCharacter).trim();
    bool Known = Start != llvm::StringRef::npos && !Written.empty() &&
                 Text.of(*In->Callee->Body).contains(Written);
    return Known ? std::optional("sizeof(" + Written.str() + ")")
                 : std::nullopt;
  }

  std::optional<Edit> retype() const {
    const Value &Wrong = *Fault.SizeOfs[0];
    std::optional<std::string> Unit =
        sizeOfElement(Fault.Typed, Wrong.In, Text);
    if (!Unit)
      Unit = sizeOfSharedElement(Wrong.In);
    if (Unit && Wrong.Expr->Editable && !isRightElsewhere(Wrong.Expr))
      return replace(*Wrong.Expr, *Unit);
    if (Unit && encloses(Argument->Expr, Wrong.Expr))
      return std::nullopt;
    // The size is shared with buffers that it suits, so it is converted here.
    Unit = sizeOfElement(Fault.Typed, Argument->In, Text);
    std::optional<Spelled> Old = spell(&Wrong, *Fault.At, here(), Text);
    if (!Unit || !Old)
      return std::nullopt;
    return replaceArgument(Text.factor(*Argument->Expr) + " / " + Old->Text +
                           " * " + *Unit);
  }

  std::optional<Edit> measure() const {
    const Object &Buffer = *Fault.Measure;
    std::optional<std::string> Unit =
        sizeOfElement(Fault.Typed, Argument->In, Text);
    if (Buffer.Kind == ObjectKind::Variable && isVisible(Buffer, here()))
      return replaceArgument("sizeof(" + Buffer.Var->Name.str() + ")");
    std::optional<Spelled> Size =
        Buffer.Request && !Context.Sizes.ofAllocation(Buffer)
            ? spell(Buffer.Request, Buffer.Made, here(), Text)
            : std::nullopt;
    // A number that only this caller passes would be wrong for the next one.
    if (!Size || !Unit || (Buffer.Call && Buffer.Call->Count) ||
        (Buffer.Made.In != Argument->In &&
         llvm::all_of(Size->Text, llvm::isDigit)))
      return std::nullopt;
    return replaceArgument(Buffer.Call ? Size->Text
                                       : Size->factor() + " * " + *Unit);
  }

  std::optional<Edit> unscale() const {
    // The caller's factor goes first: a wrapper's own is there for everyone.
    std::vector<const Value *> Candidates = Fault.SizeOfs;
    if (Candidates.size() == 2 && Candidates[1]->In != Candidates[0]->In &&
        Candidates[0]->In->isWithin(Candidates[1]->In))
      std::swap(Candidates[0], Candidates[1]);
    if (Candidates.size() == 2 && Candidates[0]->In != Candidates[1]->In &&
        Candidates[1]->In->isWithin(Candidates[0]->In))
      Candidates.pop_back();
    std::optional<Edit> Found;
    for (const Value *Each : Candidates) {
      const Node *Factor = Each->Expr;
      while (Factor->Parent && Factor->Parent->is(NodeKind::Cast))
        Factor = Factor->Parent;
      const Node *Product = Factor->Parent;
      // A count of one element has no other factor.
      if (!Found && Product && Product->Callee && !Product->Callee->Library &&
          Factor->Editable && !isRightElsewhere(Each->Expr))
        Found = replace(*Factor, "1");
      if (Found || !Product || !Product->is(Operator::Multiply) ||
          !Product->Editable || isRightElsewhere(Each->Expr))
        continue;
      const Node &Rest = *Product->child(Product->child(0) == Factor ? 1 : 0);
      if (Rest.Editable)
        Found = replace(*Product, Text.factor(Rest));
    }
    return Found;
  }

  FlowContext &Context;
  const Rewriter &Text;
  const SizeFault &Fault;
  const Value *Argument;
};

} // namespace

std::optional<Edit> correctSize(FlowContext &Context, const SizeFault &Fault) {
  return Repairer(Context, Fault).edit();
}

} // namespace cudafix
