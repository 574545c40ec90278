#include "Frontend/ParsedUnit.h"

namespace cudafix {

bool ParsedUnit::isUserCode(clang::SourceLocation Location) const {
  if (Location.isInvalid())
    return false;
  clang::SourceLocation InFile = sources().getExpansionLoc(Location);
  return !sources().isInSystemHeader(InFile) &&
         sources().getFileEntryRefForID(sources().getFileID(InFile));
}

llvm::StringRef ParsedUnit::pathOf(clang::FileID File) const {
  clang::OptionalFileEntryRef Entry = sources().getFileEntryRefForID(File);
  return Entry ? sources().getFileManager().getCanonicalName(*Entry) : "";
}

} // namespace cudafix
