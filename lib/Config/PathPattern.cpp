#include "Config/PathPattern.h"
#include "Core/Paths.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudafix {

llvm::Expected<PathPattern> PathPattern::create(StringRef Glob,
                                                StringRef Folder) {
  PathPattern Made;
  StringRef Rest = Glob.rtrim('/');
  Made.AtAnyDepth = Rest.consume_front("**/") || !Rest.contains('/');
  if (isWithin(Rest, Folder))
    Rest = Rest.drop_front(Folder.rtrim('/').size());
  else
    Made.MayBeAbsolute = Rest.starts_with("/");
  Rest = Rest.ltrim('/');
  while (llvm::is_contained({".", ".."}, Rest.split('/').first)) {
    if (Rest.starts_with("..") && path::has_parent_path(Folder))
      Folder = path::parent_path(Folder);
    Rest = Rest.split('/').second;
    Made.AtAnyDepth = false;
  }
  Made.Folder = Folder;
  // Nothing is left of a glob that names the folder itself.
  std::string Text = Rest.empty() && !Glob.empty() ? "*" : Rest.str();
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

bool PathPattern::matches(StringRef File) const {
  // The current folder need not hold the file: it may be the build folder.
  StringRef Start = findUpwards(
      Folder, [&](StringRef Parent) { return isWithin(File, Parent); });
  if (Start != Folder && MayBeAbsolute)
    Start = "/";
  else if (Start != Folder && !AtAnyDepth)
    return false;
  File = File.drop_front(Start.size()).ltrim('/');
  for (; !File.empty(); File = AtAnyDepth ? File.split('/').second : "")
    for (StringRef Path = File; !Path.empty(); Path = path::parent_path(Path))
      if (Compiled.match(Path))
        return true;
  return false;
}

} // namespace cudafix
