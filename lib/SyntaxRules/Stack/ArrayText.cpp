// Reads the parts of an array's declaration as the user spelled them.
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Stack/HeapForm.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

bool onlyZeroes(const ASTContext &Context, const Expr *Value) {
  Value = Value->IgnoreParenImpCasts();
  if (const auto *List = dyn_cast<InitListExpr>(Value))
    return llvm::all_of(List->inits(), [&](const Expr *Item) {
      return !Item || onlyZeroes(Context, Item);
    });
  if (const auto *Text = dyn_cast<StringLiteral>(Value))
    return Text->getType()->isArrayType() && Text->getLength() == 0;
  if (const auto *Number = dyn_cast<FloatingLiteral>(Value))
    return Number->getValue().isPosZero();
  if (isa<ImplicitValueInitExpr, CXXNullPtrLiteralExpr, GNUNullExpr>(Value))
    return true;
  Expr::EvalResult Known;
  return !Value->isValueDependent() && Value->EvaluateAsInt(Known, Context) &&
         Known.Val.getInt().isZero();
}

/// The offset just past the bracket that closes the one that Text opens with.
size_t bracketEnd(StringRef Text) {
  int Depth = 0;
  return Text.find_if([&](char C) {
    Depth += (C == '[') - (C == ']');
    return Depth == 0;
  }) + 1;
}

} // namespace

ArrayText::ArrayText(const Outline &Code, const Declaration &Whole,
                     const Declarator &Part)
    : Variable(*Part.Variable), Suffix(Part.Suffix.trim()) {
  const ASTContext &Context = Code.Unit.Context;
  StringRef Specifiers = Whole.Specifiers;
  if (Specifiers.consume_front("register "))
    Specifiers = Specifiers.ltrim();
  Head = (Specifiers + " " + Part.Prefix.ltrim()).str();
  Original = (Specifiers + " " +
              Whole.Text.file().slice(Part.Bytes.Begin, Part.Bytes.End))
                 .str();

  if (StringRef Brackets = Suffix; Brackets.starts_with("[")) {
    Length = Brackets.slice(1, bracketEnd(Brackets) - 1).trim();
    Tail = Brackets.drop_front(bracketEnd(Brackets));
    if (const auto *Counted =
            Context.getAsConstantArrayType(Variable.getType());
        Counted && Length.empty()) {
      Length = std::to_string(Counted->getZExtSize());
      Suffix = "[" + Length + "]" + Tail;
    }
  }
  Element = StringRef(Head + Tail).rtrim();
  if (auto Written = Variable.getTypeSourceInfo()
                         ->getTypeLoc()
                         .getAs<TemplateSpecializationTypeLoc>();
      Written && isStdArray(Variable.getType()) &&
      !Written.getTypePtr()->isTypeAlias()) {
    auto Argument = [&](unsigned Index) {
      return sourceText(Code.Unit, Written.getArgLoc(Index).getSourceRange())
          .value_or("");
    };
    Element = Argument(0);
    Length = Element.empty() ? "" : Argument(1);
  }

  bool IsPlain =
      Context.getBaseElementType(Variable.getType()).isTrivialType(Context);
  if (Variable.hasInit() && Part.Initialiser != "{}" &&
      !(IsPlain && onlyZeroes(Context, Variable.getInit())))
    Initialiser = Part.Initialiser;
  if (Part.HasEquals && !Initialiser.empty() && Initialiser.front() != '{' &&
      !Variable.getType()->isArrayType())
    Initialiser = "(" + Initialiser + ")";
}

} // namespace cudafix::syntax
