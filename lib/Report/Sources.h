// The original text as a reader sees it: short paths, lines and columns.
#ifndef CUDAFIX_REPORT_SOURCES_H
#define CUDAFIX_REPORT_SOURCES_H

#include "Core/Finding.h"
#include "Core/Snapshots.h"
#include "Core/Text.h"
#include "llvm/ADT/StringMap.h"

namespace cudafix {

/// Bytes as valid UTF-8, with U+FFFD for those that are not.
std::string validText(llvm::StringRef Bytes);

class Sources {
public:
  /// Paths are shown relative to Folder, which is real and absolute.
  Sources(Snapshots &Files, llvm::StringRef Folder)
      : Files(Files), Folder(Folder.rtrim('/').str() + "/") {}

  /// Ends with a slash.
  llvm::StringRef folder() const { return Folder; }

  /// Relative where File lies under the folder, and otherwise unchanged.
  std::string path(llvm::StringRef File) const;
  /// Empty for a file that cannot be read.
  llvm::StringRef text(llvm::StringRef File);
  /// Its column counts characters, so that the encoding does not move it.
  Position position(llvm::StringRef File, unsigned Offset);
  Position position(const Span &Where) {
    return position(Where.File, Where.Begin);
  }
  /// The lines that Where touches, without the last one's ending.
  Span wholeLines(const Span &Where);
  llvm::StringRef text(const Span &Where) {
    return text(Where.File).slice(Where.Begin, Where.End);
  }

private:
  struct Lines {
    llvm::StringRef Text;
    LineTable Table;
  };
  const Lines &lines(llvm::StringRef File);

  Snapshots &Files;
  std::string Folder;
  llvm::StringMap<Lines> Known;
};

} // namespace cudafix

#endif
