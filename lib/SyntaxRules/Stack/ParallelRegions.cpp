#include "SyntaxRules/Stack/ParallelRegions.h"
#include "Edit/SourceSpan.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

constexpr StringRef NeededAsArray =
    "a clause of a parallel directive needs it as an array";

/// The statements of the function and its lambdas, by the offset they begin at.
std::map<unsigned, Extent> statementsByOffset(const Outline &Code,
                                              const FunctionOutline &In) {
  const SourceManager &Sources = Code.Unit.sources();
  std::map<unsigned, Extent> Found;
  for (const FunctionOutline &Inner : Code.functions()) {
    if (Inner.IsInstantiation ||
        !Code.extent(In.Body).contains(Code.position(Inner.Body)))
      continue;
    for (const Stmt *Node : Inner.Statements) {
      if (Node->getBeginLoc().isInvalid())
        continue;
      Extent Own = Code.extent(Node);
      unsigned Offset =
          Sources.getFileOffset(Sources.getExpansionLoc(Node->getBeginLoc()));
      Extent &All = Found.try_emplace(Offset, Own).first->second;
      All = {std::min(All.First, Own.First), std::max(All.Last, Own.Last)};
    }
  }
  return Found;
}

bool makesTasks(const Pragma &Head) {
  return Head.has("task") || Head.has("taskloop");
}

bool makesThreads(const Pragma &Head) {
  return Head.has("parallel") || Head.has("teams");
}

/// "firstprivate" reads the array outside the region. "simd" and "loop" do not
/// take it, and a share of a team's work takes it only for what the team
/// shares.
bool takesFirstPrivate(const Pragma &Head, StringRef Name,
                       ArrayRef<const Pragma *> Around) {
  if (llvm::any_of(Around, [](const Pragma *Outer) {
        return Outer->mayList("default", "none");
      }))
    return false;
  if (makesThreads(Head) || makesTasks(Head))
    return true;
  return (Head.has("for") || Head.has("sections") || Head.has("single")) &&
         !Around.empty() && makesThreads(*Around.back()) &&
         !Around.back()->lists("private", Name) &&
         !Around.back()->lists("firstprivate", Name) &&
         !Around.back()->mayList("default", "firstprivate");
}

/// Around holds the enclosing pragmas below the declaration, outermost first.
void addClause(const Clause &Listing, const Pragma &Head, StringRef Name,
               ArrayRef<const Pragma *> Around, Sharing &Into) {
  if (Listing.Name == "shared")
    return;
  Into.IsCopied = true;
  // A vector that is private without being firstprivate starts out empty.
  bool KeepsLength =
      Listing.Name == "firstprivate" || Listing.Name == "copyprivate" ||
      (Listing.Name == "lastprivate" && Head.lists("firstprivate", Name)) ||
      (Listing.Name == "private" && takesFirstPrivate(Head, Name, Around));
  if (!KeepsLength)
    Into.Obstacle = NeededAsArray;
}

/// For a region that uses the array and has no clause for it.
void addDefault(const Pragma &Head, ArrayRef<const Pragma *> Around,
                Sharing &Into) {
  if (Head.mayList("default", "private"))
    Into.Obstacle = NeededAsArray;
  // A task copies what the team around it does not share.
  Into.IsCopied |= Head.mayList("default", "firstprivate") ||
                   (makesTasks(Head) && !Head.lists("default", "shared") &&
                    llvm::none_of(Around, [](const Pragma *Outer) {
                      return makesThreads(*Outer);
                    }));
}

} // namespace

ParallelRegions::ParallelRegions(const Outline &Code, const FunctionOutline &In)
    : Code(Code) {
  StringRef Text = coveringText(Code.Unit, In.Body->getSourceRange());
  Span Body = reportSpan(
      Code.Unit, Code.Unit.sources().getExpansionLoc(In.Body->getBeginLoc()));
  for (Pragma &Next : pragmasIn(Text, Code.Macros)) {
    unsigned Begin = Body.Begin + (Next.Text.begin() - Text.begin());
    Span Bytes{Body.File, Begin, unsigned(Begin + Next.Text.size())};
    if (Next.isParallel())
      Regions.push_back({std::move(Next), Bytes});
  }
  if (Regions.empty())
    return;
  std::map<unsigned, Extent> Statements = statementsByOffset(Code, In);
  for (Region &Next : Regions)
    if (auto Below = Statements.lower_bound(Next.Bytes.Begin);
        Below != Statements.end())
      Next.Body = Below->second;
}

bool ParallelRegions::beginWithin(const Span &Bytes) const {
  return llvm::any_of(Regions, [&](const Region &Next) {
    return Bytes.Begin <= Next.Bytes.Begin && Next.Bytes.Begin < Bytes.End;
  });
}

Sharing ParallelRegions::sharingOf(const VarDecl &Array,
                                   const Span &Live) const {
  Sharing Result;
  StringRef Name = Array.getName();
  std::vector<const Region *> Open;
  for (const Region &Next : Regions) {
    if (Next.Bytes.Begin < Live.Begin || Next.Bytes.Begin > Live.End)
      continue;
    llvm::erase_if(Open, [&](const Region *Outer) {
      return !Outer->Body.contains(Next.Body.Last);
    });
    std::vector<const Pragma *> Around;
    Around.reserve(Open.size() + 1);
    for (const Region *Outer : Open)
      Around.push_back(&Outer->Head);
    Open.push_back(&Next);

    const Pragma &Head = Next.Head;
    bool IsListed = false;
    for (const Clause &Listing : Head.Clauses) {
      if (!llvm::is_contained(Listing.Words, Name))
        continue;
      IsListed = true;
      addClause(Listing, Head, Name, Around, Result);
      unsigned Begin =
          Next.Bytes.Begin + (Listing.Text.begin() - Head.Text.begin());
      if (Listing.Name == "private")
        Result.PrivateClauses.push_back(
            {{Next.Bytes.File, Begin, unsigned(Begin + Listing.Text.size())},
             Listing.Words});
    }
    bool IsUsed = llvm::any_of(Code.mentions(&Array), [&](const Stmt *Use) {
      return Next.Body.contains(Code.position(Use));
    });
    if (IsUsed && !IsListed)
      addDefault(Head, Around, Result);
    if (Head.Unplaced.contains(Name))
      Result.Obstacle = "a macro or _Pragma names it in a parallel directive";
    if ((IsUsed || IsListed) && (Head.has("target") || Head.has("acc")))
      Result.Obstacle = "an offloaded region would map it differently";
  }
  return Result;
}

} // namespace cudafix::syntax
