#include "Analysis/Order.h"
#include "Core/Text.h"
#include "FlowRules/FlowRule.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "dangling-temporary",
    "A temporary's destructor frees what was just handed on",
    R"(A temporary dies at the end of its statement. If it owns a buffer, whatever kept
the pointer is left with freed memory: the target of `*p = Owner(n)`, a functor
built from `Owner(v).data()`, or the original of an owner passed by value.

The rule needs the buffer to be freed by the temporary, and then used, freed
again, or still held by the object that was assigned. Owners that move, copy
deeply or count references are left alone.)",
    R"(Safe: an object in raw memory is constructed in place, and a temporary that is
always built gets a name. Unsafe where that overwrites a live object, or builds
an owner that a condition skipped. There is no fix for a shallow copy, or where
the pointer outlives the enclosing block.)",
    "__global__ void build(Slab *slab, int n) {\n  *slab = Slab(n);\n}\n",
    "__global__ void build(Slab *slab, int n) {\n  new (slab) Slab(n);\n}\n"};

/// The temporary whose end runs Freed, as a moment of the function it is in.
std::optional<Moment> temporaryOf(const Release &Freed) {
  Moment At = Freed;
  while (At.Expr && !At.Expr->is(NodeKind::Owned))
    At = {At.Order, At.In->Site, At.In->Caller, At.Along};
  return At.Expr ? std::optional(At) : std::nullopt;
}

const Moment *laterUse(const Release &Freed) {
  const Object &Buffer = *Freed.Pointer->Target;
  const Moment *First = nullptr;
  auto Consider = [&](const auto &Uses) {
    for (const Moment *Each : Uses)
      if ((!First || Each->Order < First->Order) && mayFollow(Freed, *Each))
        First = Each;
  };
  Consider(Buffer.Accesses);
  Consider(Buffer.Calls);
  Consider(Buffer.Releases);
  return First;
}

/// The statement `target = temporary;`, if that is all that it does.
const Node *assignmentOf(const Node &Temporary) {
  const Node *Use = Temporary.Parent;
  while (Use && (Use->is(NodeKind::Temporary) || Use->is(NodeKind::Cast) ||
                 Use->is(NodeKind::Load)))
    Use = Use->Parent;
  bool Assigns = Use && (Use->is(NodeKind::Assign) ||
                         (Use->Callee && Use->Callee->Name == "operator="));
  return Assigns && isDiscarded(*Use) ? Use : nullptr;
}

/// The temporary with its type's name, which a functional cast holds.
const Node &asWritten(const Node *Temporary) {
  const Node *Outer = Temporary->Parent;
  return *(Outer->is(NodeKind::Cast) && !Outer->Implicit ? Outer : Temporary);
}

bool namesItsType(const Node &Temporary, const Rewriter &Text) {
  const Node &Built = *withoutCasts(Temporary.child(0));
  return Built.is(NodeKind::Construct) &&
         containsIdentifier(
             Text.of(asWritten(&Temporary)).take_until([](char Each) {
               return Each == '(' || Each == '{';
             }),
             Built.Callee->Name);
}

std::optional<Fix> constructInPlace(const Node &Assignment,
                                    const Node &Temporary,
                                    const Rewriter &Text) {
  const Node &Target = *Assignment.child(Assignment.is(NodeKind::Call) ? 1 : 0);
  if (!Assignment.Editable || !Target.Editable ||
      !asWritten(&Temporary).Editable)
    return std::nullopt;
  std::string Address = Target.is(NodeKind::Deref)
                            ? Text.of(*Target.child(0)).str()
                            : "&" + Text.of(Target).str();
  std::string Built = Text.of(asWritten(&Temporary)).str();
  if (!namesItsType(Temporary, Text))
    Built = "auto(" + Built + ")";
  bool IsRaw = Target.is(NodeKind::Deref) || Target.is(NodeKind::Subscript);
  return Fix{IsRaw ? Safety::Safe : Safety::Unsafe,
             "construct the object in place",
             {replace(Assignment, "new (" + Address + ") " + Built)},
             {{Assignment.Where.File.str(), {"<new>"}}}};
}

std::optional<Fix> nameTheOwner(const Moment &Temporary, const Moment &Use,
                                const Rewriter &Text) {
  const Node &Whole = asWritten(Temporary.Expr);
  const Node *Statement = statementOf(&Whole);
  if (!Whole.Editable || !Statement ||
      !Statement->Parent->is(NodeKind::Block) ||
      Statement->is(NodeKind::Loop) ||
      !encloses(Statement->Parent, siteIn(Temporary.In, Use)))
    return std::nullopt;
  std::string Name = freshName(Text.file(Whole.Where.File), "owner");
  llvm::StringRef Built = Text.of(Whole);
  std::string Declaration = "auto " + Name + " = " + Built.str() + ";";
  // `Owner owner(Config());` would declare a function.
  if (namesItsType(*Temporary.Expr, Text) && Built.count('(') <= 1) {
    llvm::StringRef Arguments = Built.substr(Built.find_first_of("({"));
    Declaration = Built.drop_back(Arguments.size()).rtrim().str() + " " + Name +
                  (Arguments == "()" ? "" : Arguments.str()) + ";";
  }
  Fix Repair{Safety::Safe, "give the owner a name",
             Text.before(*Statement, Declaration)};
  Repair.Edits.push_back(replace(Whole, Name));
  for (const Node *Outer = &Whole; Outer != Statement; Outer = Outer->Parent)
    if (Outer->is(NodeKind::Conditional) || Outer->is(Operator::And) ||
        Outer->is(Operator::Or))
      Repair.Level = Safety::Unsafe;
  return Repair;
}

void check(FlowContext &Context) {
  for (const Release &Freed : Context.Run.Releases) {
    const Object &Buffer = *Freed.Pointer->Target;
    std::optional<Moment> Temporary = temporaryOf(Freed);
    if (!Temporary || !Buffer.isAllocated() || Buffer.isAliased())
      continue;
    // A release behind a test of the destructor's may be a reference count's.
    Moment Before = *Temporary;
    while (Before.Along && Before.Along->In != Before.In &&
           Before.Along->In->isWithin(Before.In))
      Before.Along = Before.Along->Outer;
    if (!Context.Prover.holdOnSuccess(Context.Prover.guardsOf(Freed, Before)))
      continue;
    const Node &Owner = *Temporary->Expr;
    const Node *Assignment = assignmentOf(Owner);
    const Moment *Use = laterUse(Freed);
    if (!Use && !(Assignment && Assignment->is(NodeKind::Assign)))
      continue;

    std::optional<Witness> Seen =
        Context.Prover.find({&Freed, Use ? Use : &Freed});
    if (!Seen)
      continue;
    Finding &Found = Context.report(
        Info, asWritten(&Owner),
        "this temporary '" + Owner.Ty->Name.str() +
            "' frees its buffer at the end of the statement, while the "
            "pointer lives on" +
            Seen->describeValues());
    if (Freed.Expr != &Owner)
      Found.Notes.push_back(note(*Freed.Expr, "its destructor frees it here"));
    if (Use)
      Found.Notes.push_back(note(*Use->Expr, "it is used afterwards here"));
    if (!encloses(&Owner, siteIn(Temporary->In, Buffer.Made))) {
      Found.Declined = "the temporary is a shallow copy; pass the owner by "
                       "reference, or give its class a copy constructor";
      continue;
    }
    Context.Explained.insert(&Buffer);
    Found.Repair = Assignment
                       ? constructInPlace(*Assignment, Owner, Context.Text)
                       : nameTheOwner(*Temporary, *Use, Context.Text);
    if (!Found.Repair)
      Found.Declined = "no owner declared here would live long enough";
  }
}

} // namespace

extern const FlowRule DanglingTemporary{Info, check, Relies::OnAllCode};

} // namespace cudafix
