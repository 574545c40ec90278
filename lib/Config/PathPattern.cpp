#include "Config/PathPattern.h"
#include "llvm/Support/Path.h"

namespace cudafix {

llvm::Expected<PathPattern> PathPattern::create(llvm::StringRef Glob,
                                                llvm::StringRef Folder) {
  PathPattern Made;
  Made.Folder = Folder.rtrim('/').str() + "/";
  llvm::StringRef Rest = Glob.rtrim('/');
  Made.AtAnyDepth = Rest.consume_front("**/") || !Rest.contains('/');
  Rest.consume_front(Made.Folder);
  Rest.consume_front("./");
  std::string Text = Rest.ltrim('/').str();
  // A star crosses slashes, so "a/**/b" only lacks the case of "a/b".
  for (size_t At = 0; (At = Text.find("/**/", At)) != std::string::npos;)
    Text.replace(At, 4, "{/,/*/}");
  Made.Text = std::make_shared<const std::string>(std::move(Text));
  constexpr size_t MaxAlternatives = 256;
  if (llvm::Error Problem =
          llvm::GlobPattern::create(*Made.Text, MaxAlternatives)
              .moveInto(Made.Compiled))
    return llvm::createStringError(
        "'" + Glob + "' is not a glob: " + toString(std::move(Problem)));
  return Made;
}

bool PathPattern::matches(llvm::StringRef File) const {
  if (!File.consume_front(Folder))
    return false;
  for (; !File.empty(); File = AtAnyDepth ? File.split('/').second : "")
    for (llvm::StringRef Path = File; !Path.empty();
         Path = llvm::sys::path::parent_path(Path))
      if (Compiled.match(Path))
        return true;
  return false;
}

} // namespace cudafix
