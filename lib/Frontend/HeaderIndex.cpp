// The index is one sorted table. A row's key is a header, the hash of a name,
// or EarlyKey.
#include "Frontend/HeaderIndex.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace cudafix {
namespace {

constexpr uint64_t EarlyKey = 0;

uint64_t keyOf(StringRef Name, bool IsFunctionLike) {
  return llvm::xxh3_64bits(Name) + IsFunctionLike;
}

/// Those of inactive branches and macros too, but not those of comments.
llvm::DenseSet<uint64_t> keysOfNames(StringRef Text) {
  clang::LangOptions Options;
  Options.LineComment = true;
  clang::Lexer Lexer({}, Options, Text.begin(), Text.begin(), Text.end());
  llvm::DenseSet<uint64_t> Keys;
  clang::Token Next;
  Lexer.LexFromRawLexer(Next);
  for (bool InDirective = false; Next.isNot(clang::tok::eof);) {
    clang::Token Token = Next;
    Lexer.LexFromRawLexer(Next);
    if (Token.isAtStartOfLine())
      InDirective = Token.is(clang::tok::hash);
    if (Token.isNot(clang::tok::raw_identifier))
      continue;
    Keys.insert(keyOf(Token.getRawIdentifier(), /*IsFunctionLike=*/false));
    if (InDirective || Next.is(clang::tok::l_paren))
      Keys.insert(keyOf(Token.getRawIdentifier(), /*IsFunctionLike=*/true));
  }
  return Keys;
}

} // namespace

HeaderId identify(clang::FileEntryRef File) {
  // A device's number may change with a restart, so the size stands in for it.
  return llvm::xxh3_64bits(std::to_string(File.getUniqueID().getFile()) + ":" +
                           std::to_string(File.getSize()));
}

void HeaderIndexBuilder::addInclude(std::optional<HeaderId> Includer,
                                    HeaderId Included) {
  (Includer ? Includes[*Includer] : Given).push_back(Included);
}

void HeaderIndexBuilder::addText(HeaderId Header, StringRef Text) {
  Texts[Header] = Text;
}

std::string HeaderIndexBuilder::finish() const {
  llvm::SetVector<HeaderId> Seen(llvm::from_range, Given);
  for (size_t Next = 0; Next < Seen.size(); ++Next)
    Seen.insert_range(Includes.lookup(Seen[Next]));
  std::vector<std::pair<uint64_t, HeaderId>> Rows;
  for (const auto &[Header, Text] : Texts) {
    if (Seen.contains(Header))
      continue;
    Rows.emplace_back(EarlyKey, Header);
    for (HeaderId Included : Includes.lookup(Header))
      Rows.emplace_back(Header, Included);
    for (uint64_t Name : keysOfNames(Text))
      Rows.emplace_back(Name, Header);
  }
  llvm::sort(Rows);
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  for (auto [Key, Header] : Rows)
    llvm::support::endian::write<uint64_t>(Out, {Key, Header},
                                           llvm::endianness::little);
  return Bytes;
}

HeaderIndex::HeaderIndex(StringRef Bytes)
    : Rows(reinterpret_cast<const Row *>(Bytes.data()),
           Bytes.size() / sizeof(Row)) {}

std::vector<HeaderId> HeaderIndex::find(uint64_t Key) const {
  std::vector<HeaderId> Found;
  for (const Row &Each : std::ranges::equal_range(
           Rows, Key, {}, [](const Row &Of) { return Of.Key.value(); }))
    Found.push_back(Each.Header);
  return Found;
}

std::vector<HeaderId> HeaderIndex::early() const { return find(EarlyKey); }

std::vector<HeaderId> HeaderIndex::includedBy(HeaderId Header) const {
  return find(Header);
}

std::vector<HeaderId> HeaderIndex::mentioning(StringRef Name,
                                              bool IsFunctionLike) const {
  return find(keyOf(Name, IsFunctionLike));
}

} // namespace cudafix
