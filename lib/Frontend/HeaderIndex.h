// What a shared preamble knows of the headers that it reads ahead of their
// #include: which header includes which, and which names each one mentions.
#ifndef CUDAFIX_FRONTEND_HEADERINDEX_H
#define CUDAFIX_FRONTEND_HEADERINDEX_H

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Endian.h"

namespace cudafix {

/// The same for a file in every parse, whatever path leads to it.
using HeaderId = uint64_t;
HeaderId identify(clang::FileEntryRef File);

class HeaderIndexBuilder {
public:
  /// Without an includer, it is one that every file sees from its start.
  void addInclude(std::optional<HeaderId> Includer, HeaderId Included);
  void addText(HeaderId Header, llvm::StringRef Text);
  std::string finish() const;

private:
  std::vector<HeaderId> Given;
  llvm::DenseMap<HeaderId, std::vector<HeaderId>> Includes;
  llvm::DenseMap<HeaderId, llvm::StringRef> Texts;
};

/// Searches the builder's bytes in place, as a parse needs few of them.
class HeaderIndex {
public:
  explicit HeaderIndex(llvm::StringRef Bytes);

  /// The headers that a file sees only once it includes them.
  std::vector<HeaderId> early() const;
  std::vector<HeaderId> includedBy(HeaderId Header) const;
  /// Those that a macro of this name could change.
  std::vector<HeaderId> mentioning(llvm::StringRef Name,
                                   bool IsFunctionLike) const;

private:
  struct Row {
    llvm::support::ulittle64_t Key, Header;
  };
  std::vector<HeaderId> find(uint64_t Key) const;

  llvm::ArrayRef<Row> Rows;
};

} // namespace cudafix

#endif
