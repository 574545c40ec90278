#include "Report/Replacements.h"
#include "Core/Paths.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/YAMLParser.h"
#include "llvm/Support/raw_ostream.h"

namespace cudafix {

llvm::Error exportReplacements(llvm::ArrayRef<Edit> Edits,
                               llvm::StringRef Path) {
  // Double quotes, because the other styles fold line breaks.
  auto Quoted = [](llvm::StringRef Text) {
    return '"' + llvm::yaml::escape(Text) + '"';
  };
  std::string Yaml;
  llvm::raw_string_ostream OS(Yaml);
  OS << "---\nMainSourceFile: ''\nReplacements:"
     << (Edits.empty() ? " []\n" : "\n");
  for (const auto &[Range, Text] : Edits) {
    if (!llvm::json::isUTF8(Range.File + Text))
      return llvm::createFileError(
          Range.File, llvm::createStringError(
                          "a fix holds text that is not UTF-8, which YAML "
                          "cannot carry; use --diff"));
    OS << "  - FilePath: " << Quoted(Range.File)
       << "\n    Offset: " << Range.Begin
       << "\n    Length: " << Range.End - Range.Begin
       << "\n    ReplacementText: " << Quoted(Text) << '\n';
  }
  OS << "...\n";
  return replaceFile(Path, {Yaml});
}

} // namespace cudafix
