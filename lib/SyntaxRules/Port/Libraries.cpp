// The names and headers that Thrust, CUB, NVTX and the toolkit no longer have.
#include "Cuda/RemovedNames.h"
#include "Edit/SourceSpan.h"
#include "SyntaxRules/Port/Port.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

Finding atName(const ParsedUnit &Unit, const RemovedMention &Mention,
               const RemovedName &Gone) {
  std::optional<Span> Written = writtenSpan(Unit, Mention.Tokens);
  Finding Found{"", Written.value_or(reportSpan(Unit, Mention.Tokens))};
  if (!Gone.Advice.empty()) {
    Found.Message =
        "'" + Gone.Name + "' was removed in CUDA 13; " + Gone.Advice;
    Found.Declined = "there is no successor";
    return Found;
  }
  Found.Message =
      Gone.Successor.empty()
          ? "'" + Gone.Name + "' no longer comes with other headers; include " +
                Gone.Includes[0]
          : "'" + Gone.Name + "' was removed in CUDA 13; use " +
                (Gone.NeedsHelper ? "a definition of the project's own"
                                  : Gone.Successor);
  if (!Written) {
    Found.Declined = "a macro outside the project writes the name";
    return Found;
  }
  Need Wanted{Written->File, Gone.Includes};
  if (Gone.NeedsHelper) {
    Wanted.Name = StringRef(Gone.Successor).rsplit("::").second;
    Wanted.Code = llvm::formatv(
        "#if defined(__cplusplus) && defined(__host__) && "
        "!defined({0})\n#define {0}\nnamespace {1} {{\n{2}\n}\n#endif\n",
        "CUDAFIX_" +
            StringRef(llvm::convertToSnakeFromCamelCase(Wanted.Name)).upper(),
        HelperNamespace, Gone.Declaration);
    if (!Unit.Preprocessor.isMacroDefined("__CUDACC__"))
      Wanted.Includes.emplace_back("<cuda_runtime.h>");
  }
  // An include goes above an edit, so the name is written again.
  Found.Repair = Fix{
      Safety::Safe,
      Gone.Successor.empty() ? "include its header" : "use " + Gone.Successor,
      {{*Written, Gone.Successor.empty() ? textOf(Unit, *Written).str()
                                         : Gone.Successor}},
      {Wanted},
      /*KeepsBehaviour=*/true};
  return Found;
}

Finding atHeader(const ParsedUnit &Unit, const RemovedMention &Mention,
                 const RemovedHeader &Gone) {
  auto [File, Begin] = Unit.sources().getDecomposedLoc(
      Unit.sources().getFileLoc(Mention.Tokens.getBegin()));
  Span Name{Unit.pathOf(File).str(), Begin + 1,
            unsigned(Begin + 1 + Gone.Name.size())};
  Finding Found{
      "", Name,
      llvm::formatv(
          "the toolkit no longer has {0}; {1}{2}{3}", Gone.Name,
          Gone.Successor.empty() ? "" : "include " + Gone.Successor.str(),
          Gone.Successor.empty() || Gone.Advice.empty() ? "" : ", and ",
          Gone.Advice)};
  if (!Gone.Guard.empty())
    Found.Message = llvm::formatv("since CUDA 12, {0} cannot stand beside {1}",
                                  Gone.Name, Gone.Successor);
  if (Gone.Successor.empty())
    Found.Declined = "there is no successor";
  else if (textOf(Unit, Name) != Gone.Name)
    Found.Declined = "a macro writes the header's name";
  else
    Found.Repair = Fix{Safety::Safe,
                       "include " + Gone.Successor.str(),
                       {{Name, Gone.Successor.str()}},
                       {},
                       true};
  return Found;
}

} // namespace

std::vector<Finding> findRemovedNames(const Outline &Code) {
  std::vector<Finding> Findings;
  std::set<std::pair<std::string, std::string>> Included;
  for (const RemovedMention &Each : Code.Unit.RemovedMentions) {
    if (const RemovedHeader *Header = findRemovedHeader(Each.Name)) {
      Findings.push_back(atHeader(Code.Unit, Each, *Header));
      continue;
    }
    RemovedName Gone = *findRemovedName(Each.Name);
    Finding Found = atName(Code.Unit, Each, Gone);
    // A missing header is one fault, however often its names are used.
    if (!Gone.Successor.empty() || Gone.Includes.empty() ||
        Included.emplace(Found.Where.File, Gone.Includes[0]).second)
      Findings.push_back(std::move(Found));
  }
  return Findings;
}

} // namespace cudafix::syntax
