#include "SyntaxRules/Stack/HeapForm.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Stack/Pinning.h"

using namespace clang;
using llvm::formatv;

namespace cudafix::syntax {
namespace {

class Writer {
public:
  Writer(const Outline &Code, const ArrayText &Text, const ArrayUses &Uses,
         const HeapPlan &Plan)
      : Code(Code), Language(Code.Unit.Context.getLangOpts()), Text(Text),
        Uses(Uses), Plan(Plan), Name(Text.Variable.getName()),
        Storage(freshName("storage")) {}

  llvm::Expected<HeapText> write() {
    if (Plan.Chosen == HeapPlan::Container) {
      writeContainer();
      return Result;
    }
    if (Plan.Chosen == HeapPlan::Malloc) {
      writeMalloc();
      return Result;
    }
    if (!Language.CPlusPlus11)
      return llvm::createStringError("keeping its type needs C++11");
    if (llvm::is_contained(tokenise(Text.Head), "(") &&
        !Text.Variable.hasAttrs() &&
        (!Text.Initialiser.empty() || !canMakeUnique()))
      return llvm::createStringError("its declarator is too involved");
    if (Plan.Chosen == HeapPlan::Rows)
      writeRows();
    else if (Plan.Chosen == HeapPlan::Pointer)
      writePointer();
    else if (Text.Variable.getType()->isVariablyModifiedType())
      writeRunTimeReference();
    else if (!hasAttributes(Text.Variable) && !startsAsString())
      writeReference();
    else if (!initialiserNeedsFrame())
      writeHolder();
    else
      return llvm::createStringError(
          "its declaration must be kept whole, in a struct that cannot see the "
          "variables of its initialiser");
    return Result;
  }

private:
  std::string freshName(StringRef Role) const {
    std::string Wanted = (StringRef(Name).rtrim('_') + "_" + Role).str();
    std::string Fresh = Wanted;
    for (unsigned Number = 2; Code.isTaken(Fresh); ++Number)
      Fresh = Wanted + std::to_string(Number);
    return Fresh;
  }

  void add(std::string Statement) {
    Result.Statements.push_back(std::move(Statement));
  }

  void replaceSizes(const std::string &Product) {
    for (const std::optional<Span> &Size : Uses.Sizes) {
      if (Plan.Chosen == HeapPlan::Container && Uses.Counts.contains(*Size))
        Result.UseEdits.push_back({Uses.Counts.at(*Size), Name + ".size()"});
      else
        Result.UseEdits.push_back({*Size, Uses.TightSizes.contains(*Size)
                                              ? "(" + Product + ")"
                                              : Product});
    }
  }

  void writeContainer() {
    std::string Type = formatv(
        "{0}<{1}{2}>", Plan.IsPinned ? PinnedClass : "std::vector",
        Text.Element,
        !Language.CPlusPlus11 && Text.Element.ends_with('>') ? " " : "");
    if (!Plan.IsPinned)
      Result.Includes = {"<vector>"};
    if (Text.Initialiser.empty()) {
      // "a(size_t(n))" would declare a function.
      bool MayBeType =
          isa_and_nonnull<CXXFunctionalCastExpr>(lengthExpression());
      add(formatv(MayBeType ? "{0} {1}(({2}))" : "{0} {1}({2})", Type, Name,
                  Text.Length));
      Result.ContainerType = Type;
    } else {
      add(formatv("{0} {1} = {2}", Type, Name, Text.Initialiser));
      add(formatv("{0}.resize({1})", Name, Text.Length));
    }

    for (const std::optional<Span> &Decay : Uses.Decays)
      Result.UseEdits.push_back(insertAfter(*Decay, ".data()"));
    for (const std::optional<Span> &Address : Uses.Addresses)
      Result.UseEdits.push_back({*Address, Name + ".data()"});
    // A constant size must stay a constant expression.
    replaceSizes(formatv("{0} * sizeof({1})",
                         Text.Variable.getType()->isVariablyModifiedType()
                             ? Name + ".size()"
                             : lengthAsFactor(),
                         Text.Element));
  }

  const Expr *lengthExpression() const {
    auto Type =
        Text.Variable.getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>();
    return Type && Type.getSizeExpr() ? Type.getSizeExpr()->IgnoreImplicit()
                                      : nullptr;
  }

  /// A macro may hide a sum, so the AST decides on parentheses.
  std::string lengthAsFactor() const {
    return isa_and_nonnull<BinaryOperator, ConditionalOperator>(
               lengthExpression())
               ? "(" + Text.Length + ")"
               : Text.Length;
  }

  bool canMakeUnique() const {
    const auto *Construction =
        dyn_cast_or_null<CXXConstructExpr>(Text.Variable.getInit());
    return Language.CPlusPlus14 && !Plan.SkipsZeroing &&
           (!Construction ||
            (Construction->getConstructor()->getAccess() == AS_public &&
             !asksForCaller(*Construction->getConstructor())));
  }

  /// Declares the owner of Count objects of the type Head + Tail.
  void own(StringRef Head, StringRef Tail, StringRef Count,
           StringRef Initialiser) {
    Head = Head.rtrim();
    if (Plan.IsPinned) {
      add(formatv("{0}<{1}{2}> {3}({4})", PinnedClass, Head, Tail, Storage,
                  Count.empty() ? "1" : Count));
      return;
    }
    Result.Includes = {"<memory>"};
    std::string Owned =
        formatv("{0}{1}{2}", Head, Count.empty() ? "" : "[]", Tail);
    if (Initialiser.empty() && canMakeUnique()) {
      add(formatv("auto {0} = std::make_unique<{1}>({2})", Storage, Owned,
                  Count));
      return;
    }
    add(formatv("std::unique_ptr<{0}> {1}(new {2}{3}{4}{5})", Owned, Storage,
                Head, Count.empty() ? "" : "[" + Count.str() + "]", Tail,
                Initialiser.empty() && !Plan.SkipsZeroing ? "()"
                                                          : Initialiser));
  }

  void writeRows() {
    Storage = Name;
    own(Text.Head, Text.Tail, Text.Length, "");
    for (const std::optional<Span> &Decay : Uses.Decays)
      Result.UseEdits.push_back(insertAfter(*Decay, ".get()"));
    for (const std::optional<Span> &Address : Uses.Addresses)
      Result.UseEdits.push_back({*Address, Name + ".get()"});
    replaceSizes(formatv("{0} * sizeof({1}[0])", lengthAsFactor(), Name));
  }

  void writeMalloc() {
    std::string Count = lengthAsFactor();
    if (!Uses.Sizes.empty() &&
        Text.Variable.getType()->isVariablyModifiedType()) {
      Count = freshName("count");
      add(formatv("const size_t {0} = {1}", Count, Text.Length));
    }
    Result.Includes = {"<stdlib.h>"};
    add(formatv(Text.Tail.empty() ? "{0}*{1}{2} = {3}" : "{0}(*{1}){2} = {3}",
                Text.Head, Name, Text.Tail,
                formatv(Text.Variable.hasInit() ? "calloc({0}, sizeof *{1})"
                                                : "malloc({0} * sizeof *{1})",
                        Count, Name)
                    .str()));
    // The old code had no way to report a failure either.
    add(formatv("if (!{0}) abort()", Name));
    for (const std::optional<Span> &Address : Uses.Addresses)
      Result.UseEdits.push_back({*Address, Name});
    replaceSizes(formatv("{0} * sizeof({1}[0])", Count, Name));
  }

  /// The length of a row, if that can be written twice and holds no more rows.
  std::optional<std::string> plainRowLength(QualType Row) const {
    const ASTContext &Context = Code.Unit.Context;
    const VariableArrayType *Open = Context.getAsVariableArrayType(Row);
    if (!Open || Open->getElementType()->isArrayType() ||
        Open->getSizeExpr()->HasSideEffects(Context) ||
        !StringRef(Text.Tail).starts_with("["))
      return std::nullopt;
    std::string Length =
        StringRef(Text.Tail).rtrim().drop_front().drop_back().trim().str();
    return isa<BinaryOperator, ConditionalOperator>(
               Open->getSizeExpr()->IgnoreImplicit())
               ? "(" + Length + ")"
               : Length;
  }

  void writeReference() {
    // A template's T with no initialiser may be an array, and is owned as one.
    QualType Type = Text.Variable.getType();
    if (Type->isRecordType() ||
        (!Type->isArrayType() && !Text.Initialiser.empty())) {
      own(Text.Head, "", "", Text.Initialiser);
      add(formatv(Plan.IsPinned ? "{0}&{1} = {2}[0]" : "{0}&{1} = *{2}",
                  Text.Head, Name, Storage));
      return;
    }
    own(Text.Head, Text.Suffix, "1",
        Text.Initialiser.empty() ? "" : "{" + Text.Initialiser + "}");
    add(formatv(Text.Suffix.empty() ? "{0}&{1}{2} = {3}[0]"
                                    : "{0}(&{1}){2} = {3}[0]",
                Text.Head, Name, Text.Suffix, Storage));
  }

  /// The typedef evaluates the lengths once, and keeps them for sizeof.
  void writeRunTimeReference() {
    std::string Type = freshName("type");
    add(formatv("typedef {0}{1}{2}", Text.Head, Type, Text.Suffix));
    own(Text.Head, "",
        formatv("sizeof({0}) / sizeof({1})", Type, StringRef(Text.Head).rtrim())
            .str(),
        "");
    add(formatv("{0} &{1} = *reinterpret_cast<{0} *>({2}{3})", Type, Name,
                Storage, Plan.IsPinned ? ".data()" : ".get()"));
  }

  /// GCC takes no string in the braces of a nested array's "new".
  bool startsAsString() const {
    return Code.Unit.Context.getBaseElementType(Text.Variable.getType())
               ->isAnyCharacterType() &&
           !Text.Initialiser.empty() &&
           anyWithin(Text.Variable.getInit(), llvm::IsaPred<StringLiteral>);
  }

  bool initialiserNeedsFrame() const {
    return anyWithin(Text.Variable.getInit(), [](const Stmt *Part) {
      const auto *Mention = dyn_cast<DeclRefExpr>(Part);
      const VarDecl *Named = Mention ? variableOf(Mention) : nullptr;
      return isa<CXXThisExpr>(Part) ||
             (Named && Named->hasLocalStorage() && !Mention->isNonOdrUse());
    });
  }

  /// Keeps what belongs to the declaration, by putting it in a struct whole.
  void writeHolder() {
    std::string Holder = freshName("holder");
    add(formatv("struct {0} {{ {1}; }", Holder, Text.Original));
    own(Holder, "", "", "");
    add(formatv("auto &{0} = {1}->{0}", Name, Storage));
  }

  void writePointer() {
    const ASTContext &Context = Code.Unit.Context;
    QualType Row =
        Context.getAsArrayType(Text.Variable.getType())->getElementType();
    std::string Count = Text.Length;
    std::optional<std::string> RowLength = plainRowLength(Row);
    if (!Uses.Sizes.empty() || (Row->isVariablyModifiedType() && !RowLength)) {
      Count = freshName("count");
      add(formatv("const size_t {0} = {1}", Count, Text.Length));
      replaceSizes(formatv("{0} * sizeof({1}[0])", Count, Name));
    }
    for (const std::optional<Span> &Address : Uses.Addresses)
      Result.UseEdits.push_back({*Address, Name});

    StringRef First = Plan.IsPinned ? ".data()" : ".get()";
    if (!Row->isVariablyModifiedType()) {
      own(Text.Head, Text.Tail, Count, "");
      add(formatv(Text.Tail.empty() ? "{0}*{1}{2} = {3}{4}"
                                    : "{0}(*{1}){2} = {3}{4}",
                  Text.Head, Name, Text.Tail, Storage, First));
      return;
    }
    if (RowLength) {
      own(Text.Head, "", formatv("size_t({0}) * {1}", Count, *RowLength).str(),
          "");
      add(formatv("auto {1} = reinterpret_cast<{0}(*){2}>({3}{4})", Text.Head,
                  Name, Text.Tail, Storage, First));
      return;
    }
    // The typedef evaluates the inner lengths, once.
    std::string RowType = freshName("row");
    add(formatv("typedef {0}{1}{2}", Text.Head, RowType, Text.Tail));
    own(Text.Head, "",
        formatv("{0} * (sizeof({1}) / sizeof({2}))", Count, RowType,
                StringRef(Text.Head).rtrim())
            .str(),
        "");
    add(formatv("{0} *{1} = reinterpret_cast<{0} *>({2}{3})", RowType, Name,
                Storage, First));
  }

  const Outline &Code;
  const LangOptions &Language;
  const ArrayText &Text;
  const ArrayUses &Uses;
  const HeapPlan &Plan;
  std::string Name, Storage;
  HeapText Result;
};

} // namespace

llvm::Expected<HeapText> writeHeapForm(const Outline &Code,
                                       const ArrayText &Text,
                                       const ArrayUses &Uses,
                                       const HeapPlan &Plan) {
  return Writer(Code, Text, Uses, Plan).write();
}

} // namespace cudafix::syntax
