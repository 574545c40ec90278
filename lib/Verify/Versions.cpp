#include "Verify/Versions.h"
#include "Core/Paths.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudafix::verifier {
namespace {

std::optional<StringRef> originalText(Snapshots &Originals, StringRef File) {
  return expectedToOptional(Originals.original(File));
}

} // namespace

Version::Version(std::vector<RenderedFile> Files, Snapshots &Originals)
    : Originals(Originals) {
  for (RenderedFile &File : Files) {
    std::string Path = File.Path;
    Changed.emplace(std::move(Path), std::move(File));
  }
}

StringRef Version::text(StringRef File) const {
  if (auto Found = Changed.find(File); Found != Changed.end())
    return Found->second.Text;
  return originalText(Originals, File).value_or("");
}

StringRef Version::line(StringRef File, unsigned Line) const {
  return LineTable(text(File)).line(Line);
}

std::optional<Span> Version::origin(StringRef File, unsigned Line) const {
  std::optional<StringRef> Original = originalText(Originals, File);
  if (!Original)
    return std::nullopt;
  StringRef Text = text(File);
  unsigned Offset = LineTable(Text).offset({Line, 1});
  Offset += indentationAt(Text, Offset).size();
  if (auto Found = Changed.find(File);
      Found != Changed.end() && Found->second.OriginalOffset)
    Offset = Found->second.OriginalOffset(Offset);
  unsigned Begin =
      lineStart(*Original, Offset) + indentationAt(*Original, Offset).size();
  unsigned Length =
      Original->substr(Begin).take_while(isIdentifierCharacter).size();
  return Span{File.str(), Begin, Begin + Length};
}

unsigned Version::originalLine(StringRef File, unsigned Line) const {
  std::optional<Span> Where = origin(File, Line);
  if (!Where)
    return 0;
  return LineTable(*originalText(Originals, File)).position(Where->Begin).Line;
}

Expected<std::shared_ptr<const Version>> Versions::with(const FixSet &Fixes) {
  std::scoped_lock Guard(Lock);
  if (std::shared_ptr<const Version> Known = Rendered[Fixes].lock())
    return Known;
  std::vector<RenderedFile> Files;
  if (!Fixes.empty())
    if (Error Failure = Request.Render(to_vector(Fixes)).moveInto(Files))
      return Failure;
  auto Fresh = std::make_shared<const Version>(std::move(Files), Originals);
  Rendered[Fixes] = Fresh;
  return Fresh;
}

unsigned Versions::lineOf(const Span &Where) const {
  return LineTable(originalText(Originals, Where.File).value_or(""))
      .position(Where.Begin)
      .Line;
}

std::string Versions::describe(size_t Fix) const {
  const CandidateFix &Candidate = Request.Fixes[Fix];
  return formatv("{0} at {1}:{2}", Candidate.Rule,
                 shortPath(Candidate.Where.File), lineOf(Candidate.Where));
}

} // namespace cudafix::verifier
