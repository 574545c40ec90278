#include "FlowRules/Spelling.h"
#include "Analysis/Order.h"
#include "Analysis/Origin.h"
#include "Core/Text.h"

namespace cudafix {
namespace {

constexpr unsigned DeepestSpelling = 64;

const char *symbolOf(Operator Op) {
  switch (Op) {
  case Operator::Add:
    return " + ";
  case Operator::Subtract:
    return " - ";
  case Operator::Multiply:
    return " * ";
  case Operator::Divide:
    return " / ";
  case Operator::ShiftLeft:
    return " << ";
  case Operator::ShiftRight:
    return " >> ";
  default:
    return nullptr;
  }
}

/// A kernel's argument that is passed by address can be quoted, but not edited.
bool hasOwnText(const Node &Expression) {
  const Node *Read =
      Expression.is(NodeKind::Load) ? Expression.child(0) : nullptr;
  return Expression.Editable ||
         (Read && Read->Editable && Read->Where == Expression.Where);
}

bool namesAThread(const Node *Expression) {
  return anyNode(Expression, [](const Node &Part) {
    return Part.is(NodeKind::ThreadIndex);
  });
}

/// The text of Var's declaration, up to its name.
llvm::StringRef declarationOf(const Variable &Var, const Rewriter &Text) {
  llvm::StringRef Above = Text.file(Var.Where.File).take_front(Var.Where.Begin);
  return Above.substr(
      Above.find_last_of(Var.Kind == Storage::Parameter ? ",(" : ";{}") + 1);
}

/// Whether the declaration of Var has the words of Type, and no macro for them.
bool declaresAs(const Variable &Var, llvm::StringRef Type,
                const Rewriter &Text) {
  return llvm::any_of(wordsOf(Type), [&](llvm::StringRef Word) {
    return containsIdentifier(declarationOf(Var, Text), Word);
  });
}

/// The variable whose declaration gives Pointer its type, as for `*table[i] +
/// n`.
const Variable *declarerOf(const Node *Pointer) {
  while (Pointer->is(NodeKind::Load) || Pointer->is(NodeKind::Deref) ||
         Pointer->is(NodeKind::Subscript) ||
         (Pointer->is(NodeKind::Cast) && Pointer->Implicit) ||
         (Pointer->is(Operator::Add) &&
          Pointer->child(0)->Ty->Kind == TypeKind::Pointer))
    Pointer = Pointer->child(0);
  return Pointer->is(NodeKind::Name) ? Pointer->Var : nullptr;
}

/// The `T` of a cast to `T *`, if it is plain words.
llvm::StringRef pointeeWritten(const Node &Cast, const Rewriter &Text) {
  llvm::StringRef Whole = Cast.Editable && !Cast.Implicit ? Text.of(Cast) : "";
  auto [Words, Rest] = Whole.substr(Whole.find_first_of("(<") + 1).split('*');
  bool IsPlain = llvm::all_of(Words, [](char Each) {
    return isIdentifierCharacter(Each) || Each == ' ' || Each == '\t';
  });
  return IsPlain && Rest.ltrim().find_first_of(")>") == 0 ? Words.trim() : "";
}

class Speller {
public:
  Speller(const Moment &Known, const Moment &At, const Rewriter &Text)
      : Known(Known), At(At), Text(Text) {}

  std::optional<Spelled> spell(const Value *Number, unsigned Depth = 0) const {
    if (Depth > DeepestSpelling)
      return std::nullopt;
    if (readsTheSame(Number, Depth))
      return Spelled{Text.of(*Number->Expr).str(), bindsLoosely(*Number->Expr)};
    if (const Value *Earlier = passedOn(Number);
        Earlier && Earlier->Number == Number->Number)
      if (std::optional<Spelled> Result = spell(Earlier, Depth + 1))
        return Result;
    if (std::optional<Spelled> Result =
            spellOperation(*Number, [&](const Value *Operand) {
              return spell(Operand, Depth + 4);
            }))
      return Result;
    if (Number->is(NodeKind::SizeOf) && Number->Number.constant() &&
        !Number->Expr->Subject->Spelling.empty() &&
        !Number->In->Callee->Instantiated)
      return Spelled{"sizeof(" + Number->Expr->Subject->Spelling.str() + ")"};
    if (std::optional<int64_t> Fixed = Number->Number.constant())
      return Spelled{std::to_string(*Fixed)};
    if (const Variable *Holder = findVariable(At, [&](const Value &Held) {
          return Held.Number == Number->Number;
        }))
      return Spelled{Holder->Name.str()};
    return std::nullopt;
  }

private:
  /// Whether the value's own text means the same at At.
  bool readsTheSame(const Value *Number, unsigned Depth) const {
    const Node *Expr = Number->Expr;
    if (!Expr || !hasOwnText(*Expr) || Depth > DeepestSpelling ||
        hasEffects(Expr) || namesAThread(Expr))
      return false;
    if (Expr->is(NodeKind::Binary))
      return Number->From[0] && Number->From[1] &&
             (readsTheSame(Number->From[0], Depth + 1) &&
              readsTheSame(Number->From[1], Depth + 1));
    if (Expr->is(NodeKind::Cast))
      return readsTheSame(Number->From[0], Depth + 1);
    bool SameCall = Number->In == At.In;
    // A macro or a type is taken to be known below a use of it in one file.
    if (Expr->is(NodeKind::Constant) || Expr->is(NodeKind::SizeOf))
      return SameCall || (!Expr->is(NodeForm::OfExpression) &&
                          !Number->In->Callee->Instantiated &&
                          Expr->Where.File == At.Expr->Where.File &&
                          Expr->Where.Begin < At.Expr->Where.Begin);
    if (Expr->is(NodeKind::Load) && Expr->child(0)->is(NodeKind::Name)) {
      const Object &Read = *Number->From[1]->Target;
      const Value *Held = valueAt(Read, At);
      bool OtherSide = At.In->OnDevice
                           ? Read.Memory == Space::Host && !Read.Ty->Const
                           : Read.Memory == Space::Device;
      return !OtherSide && isVisible(Read, At) &&
             (Held ? Held->Number == Number->Number
                   : Read.Ty->Const || Read.History.empty());
    }
    return SameCall && !anyNode(Expr, [&](const Node &Part) {
             if (!Part.is(NodeKind::Name) || Part.Var->Kind >= Storage::Global)
               return false;
             const Object *Read = At.In->Locals.lookup(Part.Var);
             return !Read || !isVisible(*Read, At) ||
                    !isUnchanged(*Read, Known.Order, At.Order);
           });
  }

  const Moment &Known, &At;
  const Rewriter &Text;
};

} // namespace

std::optional<Spelled> spellOperation(
    const Value &Result,
    llvm::function_ref<std::optional<Spelled>(const Value *)> SpellOperand) {
  const char *Symbol =
      Result.is(NodeKind::Binary) ? symbolOf(Result.Expr->Op) : nullptr;
  if (!Symbol || Result.Expr->Ty->Kind != TypeKind::Integer || !Result.From[1])
    return std::nullopt;
  std::optional<Spelled> Left = SpellOperand(Result.From[0]);
  std::optional<Spelled> Right = SpellOperand(Result.From[1]);
  if (!Left || !Right)
    return std::nullopt;
  Right->Loose |=
      Result.is(Operator::Divide) && llvm::is_contained(Right->Text, '*');
  return Spelled{Left->factor() + Symbol + Right->factor(),
                 !Result.is(Operator::Multiply)};
}

Moment momentBefore(const Node &Statement, const Frame *Owner,
                    const Moment &Event) {
  const Path *Along = Event.Along;
  for (const Path *Each = Along; Each; Each = Each->Outer)
    if (Each->In == Owner
            ? encloses(&Statement, Each->Origin)
            : Each->In->isWithin(Owner) &&
                  encloses(&Statement,
                           siteIn(Owner, {0, Each->Origin, Each->In})))
      Along = Each->Outer;
  return {Event.Order, &Statement, Owner, Along};
}

bool isVisible(const Object &Local, const Moment &At) {
  const Variable *Var = Local.Var;
  if (!Var || Var->Name.empty() || Local.Kind != ObjectKind::Variable)
    return false;
  const Place &Here = At.Expr->Where;
  if (!Local.Made.In)
    return (Var->Where.File != Here.File || Var->Where.Begin < Here.Begin) &&
           (Var->Kind >= Storage::Global || !Var->Initial);
  if (Local.Made.In != At.In)
    return false;
  const Node *Declaration = Local.Made.Expr;
  if (Var->Kind == Storage::Parameter)
    return true;
  const Node *Scope = Declaration->Parent;
  if (Scope && Scope->Implicit)
    Scope = Scope->Parent;
  return Declaration->Where.End <= Here.Begin && encloses(Scope, At.Expr);
}

const Variable *findVariable(const Moment &At,
                             llvm::function_ref<bool(const Value &)> Wanted) {
  const Object *Best = nullptr;
  for (auto [Var, Local] : At.In->Locals) {
    if (!Local || Var->Ty->Kind != TypeKind::Integer || !isVisible(*Local, At))
      continue;
    const Value *Held = valueAt(*Local, At);
    if (Held && !Held->Target && Wanted(*Held) &&
        (!Best || Best->Made.Order < Local->Made.Order))
      Best = Local;
  }
  bool Hidden = Best && llvm::any_of(At.In->Locals, [&](const auto &Other) {
                  return Other.second && Other.first->Name == Best->Var->Name &&
                         Other.second->Made.Order > Best->Made.Order &&
                         isVisible(*Other.second, At);
                });
  return Best && !Hidden ? Best->Var : nullptr;
}

std::optional<Spelled> spell(const Value *Number, const Moment &Known,
                             const Moment &At, const Rewriter &Text) {
  return Speller(Known, At, Text).spell(Number);
}

std::optional<std::string> spellPointer(const Value *Pointer,
                                        const Moment &Known, const Moment &At,
                                        const Rewriter &Text) {
  auto Differs = [&](const Node &Part) {
    if (Part.is(NodeKind::Call))
      return !Part.Callee || !Part.Callee->Owner ||
             !(Part.Callee->Owner->Const || Part.Callee->Name == "operator[]");
    if (!Part.is(NodeKind::Name) || Part.Var->Kind >= Storage::Global)
      return Part.is(NodeKind::Assign) || Part.is(NodeKind::Step) ||
             Part.is(NodeKind::Unknown);
    const Object *Read = At.In->Locals.lookup(Part.Var);
    return !Read || !isVisible(*Read, At) ||
           !isUnchanged(*Read, Known.Order, At.Order);
  };
  for (; Pointer; Pointer = passedOn(Pointer))
    if (const Node *Expr = Pointer->Expr; Expr && Pointer->In == At.In &&
                                          Expr->Editable &&
                                          !anyNode(Expr, Differs))
      return Text.of(*Expr).str();
  return std::nullopt;
}

std::optional<std::string> sizeOfElement(const Value *Pointer, const Frame *At,
                                         const Rewriter &Text,
                                         const Node *Earlier) {
  const Type *Element = elementOf(Pointer);
  // The same pointer, as the function that is being edited sees it.
  const Value *Local = Pointer;
  while (Local && Local->In != At)
    Local = passedOn(Local) ? typedPointer(passedOn(Local)) : nullptr;
  if (Local && elementOf(Local)->Name == Element->Name)
    Element = elementOf(Local);
  else
    Local = nullptr;

  // A local's or a cast's type is written in this function, so its spelling
  // is good here; in a template, only if it names a parameter.
  bool Generic = At->Callee->Instantiated;
  const Variable *Declarer = Local ? declarerOf(Local->Expr) : nullptr;
  bool WrittenHere = Declarer || (Local && Local->is(NodeKind::Cast));
  llvm::StringRef Spelling = Element->Spelling;
  if (Declarer && Spelling == "unsigned int" &&
      !declaresAs(*Declarer, "int", Text))
    Spelling = "unsigned";
  if (Local && Local->is(NodeKind::Cast) &&
      Local->Expr->Ty->Element == Element &&
      (!Earlier || encloses(At->Callee->Body, Earlier)))
    if (llvm::StringRef Words = pointeeWritten(*Local->Expr, Text);
        !Words.empty() && !containsIdentifier(Words, "const"))
      Spelling = Words;
  const Variable *Holder = Local ? variableRead(Local->Expr) : nullptr;
  bool Named =
      Local && Local->Expr->Editable && !Local->is(NodeKind::Cast) &&
      (!Earlier || (Holder && Holder->Where.File == Earlier->Where.File &&
                    Holder->Where.End < Earlier->Where.Begin &&
                    Holder->Kind != Storage::Field &&
                    (Holder->Kind >= Storage::Global ||
                     encloses(At->Callee->Body, Earlier))));
  // A macro may stand for another type in another build.
  if (Holder && Named && !declaresAs(*Holder, Spelling, Text) &&
      Local->Expr->Ty->Element == Element)
    return "sizeof(*" + Text.postfix(*Local->Expr) + ")";
  if (Earlier && Element->Kind == TypeKind::Record &&
      !encloses(At->Callee->Body, Earlier))
    return std::nullopt;
  bool Declared = Holder && !Generic && declaresAs(*Holder, Spelling, Text) &&
                  !Spelling.contains("::") && Holder->Kind == Storage::Field &&
                  Element->Kind == TypeKind::Record &&
                  Spelling.size() < Element->Name.size();
  if (!Spelling.empty() && (WrittenHere || Declared) &&
      (!Generic || Spelling != Element->Name))
    return "sizeof(" + Spelling.str() + ")";
  if (!Generic && !Element->Name.contains('('))
    return "sizeof(" + Element->Name.str() + ")";
  if (!Named)
    return Local && !Spelling.empty()
               ? std::optional("sizeof(" + Spelling.str() + ")")
               : std::nullopt;
  const Node *Base = Local->Expr;
  while (Base->is(Operator::Add) && Base->child(0)->Ty == Base->Ty &&
         Base->child(0)->Editable)
    Base = Base->child(0);
  const Node &Expr = *Base;
  if (Expr.is(NodeKind::AddressOf) && Expr.child(0)->Ty == Element)
    return "sizeof(" + Text.of(*Expr.child(0)).str() + ")";
  return Expr.Ty->Element && Expr.Ty->Element->Name == Element->Name
             ? std::optional("sizeof(*" + Text.postfix(Expr) + ")")
             : std::nullopt;
}

} // namespace cudafix
