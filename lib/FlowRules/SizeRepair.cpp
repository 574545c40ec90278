#include "FlowRules/SizeRepair.h"
#include "Analysis/Origin.h"
#include "Core/Text.h"
#include "FlowRules/Spelling.h"
#include "llvm/ADT/StringExtras.h"

namespace cudafix {
namespace {

constexpr unsigned DeepestWrapper = 6;

bool onlyASize(const Variable &Var, const Function &Owner, const Program &Code,
               unsigned Depth) {
  return Depth < DeepestWrapper &&
         !anyNode(
             Owner.Body,
             [&](const Node &Part) {
               if (!Part.is(NodeKind::Name) || Part.Var != &Var)
                 return false;
               const Node *Use = &Part;
               while (Use->Parent->is(NodeKind::Load) ||
                      Use->Parent->is(NodeKind::Cast))
                 Use = Use->Parent;
               const Node &Call = *Use->Parent;
               if (Use == &Part || Call.is(NodeKind::Binary))
                 return Use == &Part || Call.Op < Operator::Less ||
                        !llvm::any_of(
                            Call.Children,
                            [](const Node *Side) {
                              return withoutCasts(Side)->is(NodeKind::Constant);
                            });
               if (!Call.is(NodeKind::Call) || !Call.Callee)
                 return true;
               const Function &Callee = *Code.resolve(Call.Callee);
               size_t Index = llvm::find(Call.Children, Use) -
                              Call.Children.begin() - (Callee.Owner ? 2 : 1);
               if (Callee.Library)
                 return !findApi(Callee.Name) &&
                        !Callee.Name.ends_with("printf") &&
                        Callee.Name != "operator<<";
               return !Callee.Body || Index >= Callee.Parameters.size() ||
                      !onlyASize(*Callee.Parameters[Index], Callee, Code,
                                 Depth + 1);
             });
}

/// Follows an argument up through the wrappers that only hand it on as a size.
const Value *writtenArgument(const Value *Size, const Program &Code) {
  const Value *Passed = argumentFor(Size);
  return Passed &&
                 isOnlyASize(*variableRead(Size->Expr), *Size->In->Callee, Code)
             ? writtenArgument(Passed, Code)
             : Size;
}

/// Makes the edit for one fault.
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
      return Fault.Proof.empty() && elementOf(Fault.Typed)->isScalar()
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

  std::optional<Edit> scale() const {
    const Variable *Holder = findVariable(here(), [&](const Value &Held) {
      return Held.Number == Fault.Size->Number * elementOf(Fault.Typed)->Size &&
             derivesFrom(&Held, [](const Value &Part) {
               return Part.is(NodeKind::SizeOf);
             });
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
    if (Buffer.Born == Birth::Variable && isVisible(Buffer, here()))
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
    std::optional<Edit> Found;
    for (const Value *Each : Candidates) {
      const Node *Factor = Each->Expr;
      while (Factor->Parent && Factor->Parent->is(NodeKind::Cast))
        Factor = Factor->Parent;
      const Node *Product = Factor->Parent;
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

const ApiCall *transferOf(const SizeFault &Fault) {
  return Fault.Allocated ? nullptr : static_cast<const ApiCall *>(Fault.At);
}

/// The faults that must be repaired with Fault, so that no copy outgrows its
/// buffer: a growing copy's allocations, and a shrinking allocation's copies.
std::vector<const SizeFault *> companions(const SizeFaults &Sizes,
                                          const SizeFault &Fault) {
  std::vector<const SizeFault *> Found{&Fault};
  if (const ApiCall *Call = transferOf(Fault); Call && Fault.grows()) {
    for (const Value *Pointer : pointersOf(*Call))
      if (const SizeFault *Own =
              Pointer->Target ? Sizes.ofAllocation(*Pointer->Target) : nullptr;
          Own && Own->grows())
        Found.push_back(Own);
  } else if (!Call) {
    for (const ApiCall *Each : Fault.Allocated->Calls)
      if (const SizeFault *Copy = Sizes.ofArgument(*Each, Each->Bytes);
          Copy && !Copy->grows() && !Fault.grows())
        Found.push_back(Copy);
  }
  return Found;
}

/// Whether the repaired transfer would pass the end of one of its buffers.
bool wouldOverrun(const SizeFaults &Sizes, const SizeFault &Fault) {
  const ApiCall *Call = transferOf(Fault);
  if (!Call)
    return !Fault.grows() &&
           llvm::any_of(Fault.Allocated->Calls, [&](const ApiCall *Each) {
             return Each->Bytes && exceeds(Each->total(), Fault.Meant) &&
                    !Sizes.ofArgument(*Each, Each->Bytes);
           });
  return Fault.Size == Call->Bytes &&
         llvm::any_of(pointersOf(*Call), [&](const Value *Pointer) {
           auto Size = Pointer->Target ? Sizes.sizeMeant(*Pointer->Target)
                                       : std::nullopt;
           return Size && exceeds(Fault.Meant + Pointer->Number, *Size);
         });
}

std::string describe(const SizeFault &Fault, const Node &Argument,
                     const Rewriter &Text) {
  if (Fault.Is == Mistake::TooLarge) {
    std::optional<int64_t> Bytes = Fault.Meant.constant();
    return "this transfer" +
           (Bytes ? " of " + std::to_string(*Bytes) + " bytes" : "") +
           " passes the end of its buffer";
  }
  const Type &Element = *elementOf(Fault.Typed);
  std::string Held = "'" + Element.Name.str() + "'";
  if (Fault.Is == Mistake::Count)
    return Text.quoted(Argument) + " counts elements of type " + Held +
           ", but this size is in bytes";
  if (Fault.Is == Mistake::ScaledTwice)
    return "this size is multiplied by the size of " + Held + " twice";
  const Type &Measured = *Fault.SizeOfs[0]->Expr->Subject;
  if (Fault.Is == Mistake::PointerForBuffer)
    return "this is the size of a pointer, not of what it points at";
  return "this size measures '" + Measured.Name.str() + "' (" +
         std::to_string(Measured.Size) + " bytes), but the buffer holds " +
         Held + " (" + std::to_string(Element.Size) + " bytes)";
}

const char *describe(const Evidence &Fact) {
  switch (Fact.Is) {
  case Evidence::Indexed:
    return "the buffer is indexed that far here";
  case Evidence::Transferred:
    return "that many elements are transferred here";
  case Evidence::Sized:
    return "the size that it has to match is given here";
  }
  return "";
}

} // namespace

bool isOnlyASize(const Variable &Var, const Function &Owner,
                 const Program &Code) {
  return onlyASize(Var, Owner, Code, 0);
}

void reportSizeFault(FlowContext &Context, const RuleInfo &Rule,
                     const SizeFault &Fault) {
  const Node *Argument = writtenArgument(Fault.Size, Context.Code)->Expr;
  const Node *Shown = Argument;
  for (const Value *Each : llvm::reverse(Fault.SizeOfs))
    if (Each->Expr->Editable && Each->In != Fault.Size->In &&
        Fault.Size->In->isWithin(Each->In) && Fault.Is == Mistake::ScaledTwice)
      Shown = Each->Expr;
  Finding &Found =
      Context.report(Rule, *Shown, describe(Fault, *Argument, Context.Text));
  if (!encloses(Fault.At->Expr, Shown))
    Found.Notes.push_back(note(*Fault.At->Expr, "the size is used here"));
  for (const Evidence &Fact : Fault.Proof)
    Found.Notes.push_back(note(*Fact.Where, describe(Fact)));

  if (Fault.Is == Mistake::TooLarge || wouldOverrun(Context.Sizes, Fault)) {
    Found.Declined = "the transfer and its buffer disagree, and either may be "
                     "the wrong one";
    return;
  }
  Fix Repair{Safety::Safe, "pass the size in bytes"};
  for (const SizeFault *Each : companions(Context.Sizes, Fault)) {
    std::optional<Edit> Change = Repairer(Context, *Each).edit();
    if (!Change) {
      Found.Declined =
          Each == &Fault
              ? "the right size cannot be written here for every use of this "
                "text"
              : "a size that must change with this one cannot be rewritten";
      return;
    }
    if (!llvm::is_contained(Repair.Edits, *Change))
      Repair.Edits.push_back(*Change);
    if (Each->Proof.empty())
      Repair.Level = Safety::Unsafe;
  }
  Found.Repair = std::move(Repair);
}

} // namespace cudafix
