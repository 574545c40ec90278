#include "Frontend/LeadingIncludes.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

/// The directives that open a file.
struct Opening {
  /// Each as its name and its first operand, as {"include", "<vector>"}.
  struct Directive {
    StringRef Name, Operand;
  };
  std::vector<Directive> Directives;
  /// True if no code follows them.
  bool IsWholeFile = false;
};

Opening readOpening(StringRef Text) {
  clang::LangOptions Options;
  Options.LineComment = true;
  clang::Lexer Lexer({}, Options, Text.begin(), Text.begin(), Text.end());
  Opening Result;
  clang::Token Token;
  Lexer.LexFromRawLexer(Token);
  while (Token.is(clang::tok::hash)) {
    const char *Begin = Lexer.getBufferLocation(), *End = Begin;
    for (Lexer.LexFromRawLexer(Token);
         !Token.isAtStartOfLine() && Token.isNot(clang::tok::eof);
         Lexer.LexFromRawLexer(Token))
      End = Lexer.getBufferLocation();
    StringRef Line = StringRef(Begin, End - Begin).ltrim();
    StringRef Name = Line.take_while(llvm::isAlpha);
    Result.Directives.push_back({Name, Line.substr(Name.size()).trim()});
  }
  Result.IsWholeFile = Token.is(clang::tok::eof);
  return Result;
}

std::string lettersOf(StringRef Text) {
  std::string Letters;
  llvm::copy_if(Text.lower(), std::back_inserter(Letters), llvm::isAlnum);
  return Letters;
}

class Scanner {
public:
  Scanner(const CompileCommand &Command, const SearchPath &Folders,
          llvm::vfs::FileSystem &Files)
      : Folders(Folders), Files(Files) {
    for (StringRef Macro : Command.Macros)
      Guards.insert(Macro.drop_front(2).split('=').first);
  }

  /// False once it has met something other than an include.
  bool scan(const std::string &File) {
    auto Status = Files.status(File);
    if (!Status)
      return false;
    // It is either guarded, or adds nothing to what it has already included.
    if (!Visited.insert(Status->getUniqueID()).second)
      return true;
    auto Buffer = Files.getBufferForFile(File);
    if (!Buffer)
      return false;
    Opening Read = readOpening((*Buffer)->getBuffer());
    llvm::ArrayRef Rest = Read.Directives;
    bool Guarded = false;
    while (!Rest.empty()) {
      auto [Name, Operand] = Rest.consume_front();
      if (Name == "ifndef" && !Guarded && opensGuard(Operand, Rest, File)) {
        Guarded = true;
        Rest.consume_front();
      } else if (!(Name == "include" && follow(Operand, File)) &&
                 !(Name == "pragma" && Operand == "once") &&
                 !(Name == "endif" && Guarded)) {
        return false;
      }
    }
    return Read.IsWholeFile;
  }

  std::vector<std::string> Names;

private:
  /// A macro that is named after the file has not been defined elsewhere.
  bool opensGuard(StringRef Macro, llvm::ArrayRef<Opening::Directive> Rest,
                  StringRef File) {
    return !Rest.empty() && Rest.front().Name == "define" &&
           Rest.front().Operand == Macro &&
           StringRef(lettersOf(Macro))
               .contains(lettersOf(path::filename(File))) &&
           Guards.insert(Macro).second;
  }

  bool follow(StringRef Operand, StringRef Includer) {
    bool Quoted = Operand.consume_front("\"") && Operand.consume_back("\"");
    if (!Quoted && !(Operand.consume_front("<") && Operand.consume_back(">")))
      return false;
    if (path::is_absolute(Operand))
      return false;
    std::vector<std::string> Homes;
    if (Quoted) {
      Homes = Folders.Quoted;
      Homes.insert(Homes.begin(), path::parent_path(Includer).str());
    }
    llvm::append_range(Homes, Folders.User);
    for (const std::string &Home : Homes)
      if (std::string Header = (Home + "/" + Operand).str();
          Files.exists(Header))
        return scan(Header);
    if (!llvm::is_contained(Names, Operand))
      Names.push_back(Operand.str());
    return true;
  }

  const SearchPath &Folders;
  llvm::vfs::FileSystem &Files;
  llvm::StringSet<> Guards;
  std::set<llvm::sys::fs::UniqueID> Visited;
};

} // namespace

std::vector<std::string> leadingIncludes(const CompileCommand &Command,
                                         const SearchPath &Folders,
                                         llvm::vfs::FileSystem &Files) {
  if (llvm::is_contained(Command.ClangFlags, "-include"))
    return {};
  Scanner Scan(Command, Folders, Files);
  Scan.scan(Command.File);
  return std::move(Scan.Names);
}

} // namespace cudafix
