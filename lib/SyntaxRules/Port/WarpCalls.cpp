// Shuffles and votes without a mask, as functions and in inline PTX.
#include "Cuda/CallKinds.h"
#include "Edit/Conditionals.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Port/Port.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

/// One place in the text, and each use of it: a macro or a template has many.
struct Site {
  std::string Name;
  /// Ends where "_sync" or ".sync" goes.
  Span Operation;
  /// Of a call: its opening parenthesis. Of PTX: the instruction, without ";".
  std::optional<Span> Operands;
  bool IsPtx = false;
  std::vector<Span> Uses;
};

bool refusesMasklessCalls(const ParsedUnit &Unit) {
  static const llvm::Regex Volta("(sm|compute)_([7-9][0-9]|1[0-9][0-9])");
  return toolkitVersion(Unit) >= 13000 ||
         llvm::any_of(Unit.Command.Original,
                      [](StringRef Word) { return Volta.match(Word); });
}

bool testsArchitecture(const ParsedUnit &Unit, SourceLocation Where) {
  return isUnderTestOf(Unit, Where,
                       [](StringRef Word) { return Word == "__CUDA_ARCH__"; });
}

std::optional<Site> siteOfCall(const Outline &Code, const CallExpr &Call) {
  const ParsedUnit &Unit = Code.Unit;
  const Expr *Callee = Call.getCallee()->IgnoreParenImpCasts();
  SmallVector<const NamedDecl *> Candidates;
  if (const auto *Open = dyn_cast<OverloadExpr>(Callee))
    Candidates.append(Open->decls_begin(), Open->decls_end());
  if (const auto *Known = dyn_cast<DeclRefExpr>(Callee))
    Candidates.push_back(Known->getDecl());
  if (Candidates.empty() || !Candidates[0]->getIdentifier() ||
      !isMasklessWarpCall(Candidates[0]->getName()) ||
      llvm::any_of(Candidates, [&](const NamedDecl *Each) {
        return Unit.isUserCode(Each->getLocation());
      }))
    return std::nullopt;
  SourceLocation Spelled = Unit.sources().getSpellingLoc(Callee->getExprLoc());
  std::optional<Span> Name = editableSpan(Unit, Spelled);
  std::optional<Token> Next =
      Lexer::findNextToken(Spelled, Unit.sources(), Unit.Context.getLangOpts());
  return Site{Candidates[0]->getName().str(),
              Name.value_or(reportSpan(Unit, Callee->getExprLoc())),
              Name && Next && Next->is(tok::l_paren)
                  ? editableSpan(Unit, Next->getLocation())
                  : std::nullopt};
}

std::vector<Site> sitesInPtx(const ParsedUnit &Unit,
                             const GCCAsmStmt &Assembly) {
  static const llvm::Regex Maskless("(^|[^[:alnum:]_.])(shfl|vote)\\.(up|down|"
                                    "bfly|idx|ballot|any|all|uni)\\.");
  const auto *Literal = dyn_cast<StringLiteral>(Assembly.getAsmStringExpr());
  std::vector<Site> Found;
  if (!Literal)
    return Found;
  StringRef Text = Literal->getString();
  auto Point = [&](size_t Byte) {
    SourceLocation Where =
        Unit.sources().getSpellingLoc(Literal->getLocationOfByte(
            Byte, Unit.sources(), Unit.Context.getLangOpts(),
            Unit.Context.getTargetInfo()));
    auto [File, Offset] = Unit.sources().getDecomposedLoc(Where);
    return Span{Unit.isUserCode(Where) ? Unit.pathOf(File).str() : "", Offset,
                Offset};
  };
  for (StringRef Instruction : llvm::split(Text, ';')) {
    SmallVector<StringRef> Match;
    if (!Maskless.match(Instruction, &Match) || Instruction.end() == Text.end())
      continue;
    Span Name = Point(Match[2].begin() - Text.begin()),
         End = Point(Instruction.end() - Text.begin());
    Span Whole = Point(Instruction.ltrim(" \t\r\n{}").begin() - Text.begin());
    Name.End += Match[2].size();
    Whole.End = End.Begin;
    if (!Name.File.empty() && Whole.File == Name.File && End.File == Name.File)
      Found.push_back({Match[2].str(), Name, Whole, true});
  }
  return Found;
}

Finding report(const Site &Found, const WarpMasks &Proved) {
  std::set<std::optional<uint32_t>> Masks;
  for (const Span &Use : Found.Uses) {
    auto Known = Proved.find(Use);
    Masks.insert(Known == Proved.end() ? std::nullopt
                                       : std::optional(Known->second));
  }
  std::optional<uint32_t> Lanes =
      Masks.size() == 1 ? *Masks.begin() : std::nullopt;
  std::string Sync = Found.IsPtx ? ".sync" : "_sync";
  Finding Result{"", Found.Operation,
                 llvm::formatv("'{0}' does not build for sm_70 or later; use "
                               "{0}{1} with a mask of lanes",
                               Found.Name, Sync)};
  if (!Found.Operands) {
    Result.Declined = "its name and its arguments are not written together";
    return Result;
  }
  std::string Mask = Lanes         ? llvm::formatv("{0:x8}", *Lanes).str()
                     : Found.IsPtx ? "active_lanes"
                                   : "__activemask()";
  Fix Repair{
      Lanes ? Safety::Safe : Safety::Unsafe,
      Lanes ? "name the lanes that reach it"
            : "name the active lanes, as those that should reach it cannot be "
              "shown",
      {insertAfter(Found.Operation, Sync),
       insertAfter(*Found.Operands, Found.IsPtx ? ", " + Mask : Mask + ", ")},
      {},
      /*KeepsBehaviour=*/true};
  if (Span End = *Found.Operands; Found.IsPtx && !Lanes) {
    Repair.Edits.push_back(insertBefore(
        End, "{ .reg .b32 active_lanes; activemask.b32 active_lanes; "));
    ++End.End;
    Repair.Edits.push_back(insertAfter(End, " }"));
  }
  Result.Repair = std::move(Repair);
  return Result;
}

} // namespace

std::vector<Finding> findMasklessWarpCalls(const Outline &Code,
                                           const WarpMasks &Proved) {
  const ParsedUnit &Unit = Code.Unit;
  std::map<Span, Site> Sites;
  auto Add = [&](const Site &New, const Stmt &Use, SourceLocation Name) {
    // The host's pass also sees code for older GPUs, which is never built.
    bool IsConditional =
        testsArchitecture(Unit, Unit.sources().getSpellingLoc(Name)) ||
        testsArchitecture(Unit, Unit.sources().getExpansionLoc(Name));
    if (IsConditional == bool(Unit.Context.getLangOpts().CUDAIsDevice))
      Sites.try_emplace(New.Operation, New)
          .first->second.Uses.push_back(reportSpan(Unit, Use.getSourceRange()));
  };
  for (const Stmt *Node : allStatements(Code)) {
    if (const auto *Call = dyn_cast<CallExpr>(Node))
      if (std::optional<Site> Found = siteOfCall(Code, *Call))
        Add(*Found, *Node, Call->getBeginLoc());
    if (const auto *Assembly = dyn_cast<GCCAsmStmt>(Node))
      for (const Site &Each : sitesInPtx(Unit, *Assembly))
        Add(Each, *Node, Assembly->getAsmLoc());
  }
  std::vector<Finding> Findings;
  if (!Sites.empty() && refusesMasklessCalls(Unit))
    for (const Site &Each : llvm::make_second_range(Sites))
      Findings.push_back(report(Each, Proved));
  return Findings;
}

} // namespace cudafix::syntax
