#include "FlowRules/Rewriter.h"
#include "Core/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace cudafix {
namespace {

constexpr size_t LongestQuote = 48;

bool isLoneBody(const Node &Part) {
  const Node &Parent = *Part.Parent;
  // The body of a range-for follows its variable in a block with no braces.
  if (Parent.is(NodeKind::Block))
    return Parent.Variant && Parent.Children.size() == 2 &&
           Parent.child(1) == &Part;
  return (Parent.is(NodeKind::If) && Parent.child(0) != &Part) ||
         (Parent.is(NodeKind::Loop) && Parent.child(2) == &Part &&
          !(Part.is(NodeKind::Block) && Part.Variant &&
            Part.Children.size() == 2));
}

bool isInSequence(const Node &Part) {
  const Node &Parent = *Part.Parent;
  return (Parent.is(NodeKind::Block) && !Parent.Implicit && !Parent.Variant) ||
         Parent.is(NodeKind::Case) || Parent.is(NodeKind::Label);
}

/// The node as it is written, behind what the compiler adds.
const Node &written(const Node &Expression) {
  const Node *Inner = &Expression;
  while ((Inner->Implicit && Inner->is(NodeKind::Cast)) ||
         Inner->is(NodeKind::Temporary) || Inner->is(NodeKind::Owned) ||
         (Inner->is(NodeKind::Load) && Inner->child(0)->Where == Inner->Where))
    Inner = Inner->child(0);
  return *Inner;
}

} // namespace

const Node *statementOf(const Node *Part) {
  for (; Part && Part->Parent; Part = Part->Parent)
    if (Part->Editable && !Part->InMacroArgument &&
        Part->Where != Part->Parent->Where &&
        (isInSequence(*Part) || isLoneBody(*Part)))
      return Part;
  return nullptr;
}

bool isDiscarded(const Node &Expression) {
  return Expression.Parent &&
         (isInSequence(Expression) || isLoneBody(Expression));
}

bool bindsLoosely(const Node &Expression) {
  const Node &Inner = written(Expression);
  return Inner.is(NodeKind::Conditional) || Inner.is(NodeKind::Assign) ||
         (Inner.is(NodeKind::Binary) && !Inner.is(Operator::Multiply));
}

llvm::StringRef Rewriter::file(llvm::StringRef Path) const {
  return llvm::expectedToOptional(Files.current(Path)).value_or("");
}

llvm::StringRef Rewriter::of(const Place &Where) const {
  return file(Where.File).slice(Where.Begin, Where.End);
}

std::string Rewriter::factor(const Node &Expression) const {
  std::string Text = of(Expression).str();
  return bindsLoosely(Expression) ? "(" + Text + ")" : Text;
}

std::string Rewriter::postfix(const Node &Expression) const {
  std::string Text = of(Expression).str();
  bool Tight =
      llvm::is_contained({NodeKind::Name, NodeKind::Member, NodeKind::Subscript,
                          NodeKind::Call, NodeKind::Constant, NodeKind::This},
                         written(Expression).Kind) &&
      !llvm::StringRef(Text).starts_with("*");
  return Tight ? Text : "(" + Text + ")";
}

std::string Rewriter::quoted(const Node &Part) const {
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(of(Part), Words);
  std::string Line = llvm::join(Words, " ");
  if (Line.size() > LongestQuote)
    Line = Line.substr(0, LongestQuote - 3) + "...";
  return "'" + Line + "'";
}

Place Rewriter::extent(const Node &Statement) const {
  Place Whole = Statement.Where;
  llvm::StringRef Text = file(Whole.File);
  size_t Next = Text.find_first_not_of(" \t\r\n", Whole.End);
  while (Text.substr(Next).starts_with("/*"))
    Next = Text.find_first_not_of(" \t\r\n", Text.find("*/", Next) + 2);
  if (!of(Whole).ends_with(";") && Text.substr(Next).starts_with(";"))
    Whole.End = Next + 1;
  return Whole;
}

Edit Rewriter::braced(const Node &Statement, llvm::ArrayRef<std::string> Before,
                      llvm::ArrayRef<std::string> After) const {
  Place Whole = extent(Statement);
  llvm::StringRef Text = file(Whole.File);
  std::string Outer = indentationAt(Text, Statement.Parent->Where.Begin).str();
  std::string Break = "\n" + Outer + indentUnit(Text);
  llvm::StringRef Head = Text.take_front(Whole.Begin).rtrim();
  llvm::StringRef HeadLine = Head.substr(lineStart(Text, Head.size()));
  // The brace cannot join a line that ends in a comment or is a directive.
  bool Joins = !HeadLine.contains("//") && !HeadLine.ltrim().starts_with("#");

  std::string Result = Joins ? " {" : "{";
  for (const std::string &Line : Before)
    Result += Break + Line;
  Result += Break + of(Whole).str();
  for (const std::string &Line : After)
    Result += Break + Line;
  llvm::erase(Result, '\r');
  Whole.Begin = Joins ? Head.size() : Whole.Begin;
  return {Whole.span(), Result + "\n" + Outer + "}"};
}

Edit Rewriter::before(const Node &Statement,
                      llvm::ArrayRef<std::string> Lines) const {
  if (isLoneBody(Statement))
    return braced(Statement, Lines, {});
  llvm::StringRef Text = file(Statement.Where.File);
  unsigned At = Statement.Where.Begin;
  std::string Indent = indentationAt(Text, At).str();
  unsigned Line = lineStart(Text, At);
  if (Line + Indent.size() != At)
    return insertAt(Statement.Where.File, At,
                    llvm::join(Lines, "\n" + Indent) + "\n" + Indent);
  // A pragma or a comment above a statement belongs to it.
  while (Line > textStart(Text)) {
    unsigned Above = lineStart(Text, Line - 1);
    llvm::StringRef Opening = Text.slice(Above, Line).trim();
    if (!Opening.starts_with("#pragma") && !Opening.starts_with("//"))
      break;
    Line = Above;
  }
  return insertAt(Statement.Where.File, Line,
                  Indent + llvm::join(Lines, "\n" + Indent) + "\n");
}

Edit Rewriter::after(const Node &Statement,
                     llvm::ArrayRef<std::string> Lines) const {
  if (isLoneBody(Statement))
    return braced(Statement, {}, Lines);
  Place Whole = extent(Statement);
  llvm::StringRef Text = file(Whole.File);
  llvm::StringRef Rest = Text.slice(Whole.End, lineEnd(Text, Whole.End)).trim();
  bool EndsLine =
      Rest.empty() || Rest.starts_with("//") ||
      (Rest.starts_with("/*") && Rest.find("*/") + 2 == Rest.size());
  std::string Break = "\n" + indentationAt(Text, Whole.Begin).str();
  return insertAt(Whole.File, EndsLine ? lineEnd(Text, Whole.End) : Whole.End,
                  Break + llvm::join(Lines, Break));
}

Edit Rewriter::remove(const Node &Statement) const {
  Place Whole = extent(Statement);
  if (!Statement.Parent->is(NodeKind::Block) || isLoneBody(Statement))
    return {Whole.span(), "{}"};
  llvm::StringRef Text = file(Whole.File);
  Place Lines{Whole.File, lineStart(Text, Whole.Begin),
              nextLineStart(Text, Whole.End)};
  return {(of(Lines).trim() == of(Whole) ? Lines : Whole).span(), ""};
}

} // namespace cudafix
