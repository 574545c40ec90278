#include "Frontend/LeadingIncludes.h"
#include "Core/Text.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

/// As {"include", "<vector>"}.
struct Directive {
  StringRef Name, Operand;
};

/// The directives that open a file.
struct Opening {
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

StringRef macroName(StringRef Definition) {
  return Definition.take_while(isIdentifierCharacter);
}

/// A constant or a switch, of a kind that no system header defines again.
bool isPlainDefinition(StringRef Definition) {
  StringRef Name = macroName(Definition);
  return !Name.empty() && Name == Name.upper() && !Name.ends_with("_SOURCE") &&
         !Definition.substr(Name.size()).starts_with("(");
}

/// Drops the branch that Rest starts in. True if an #else follows it.
bool skipBranch(llvm::ArrayRef<Directive> &Rest) {
  for (unsigned Depth = 0; !Rest.empty();) {
    StringRef Name = Rest.front().Name;
    if (Depth == 0 && Name.starts_with("elif"))
      return false;
    Rest.consume_front();
    if (Depth == 0 && (Name == "else" || Name == "endif"))
      return Name == "else";
    Depth += Name.starts_with("if");
    Depth -= Name == "endif";
  }
  return false;
}

class Scanner {
public:
  Scanner(const CompileCommand &Command, const SearchPath &Folders,
          llvm::vfs::FileSystem &Files)
      : Folders(Folders), Files(Files) {
    for (StringRef Macro : Command.Macros)
      Defined.insert(Macro.drop_front(2).split('=').first);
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
    return scan(Read.Directives, File) && Read.IsWholeFile;
  }

  std::vector<LeadingInclude> Includes;

private:
  bool scan(llvm::ArrayRef<Directive> Rest, StringRef File) {
    unsigned OpenBranches = 0;
    while (!Rest.empty()) {
      auto [Name, Operand] = Rest.consume_front();
      if (Name == "ifndef" && opensGuard(Operand, Rest, File)) {
        ++OpenBranches;
        Rest.consume_front();
      } else if ((Name == "if" || Name == "ifdef") &&
                 asksForOtherSystem(Operand)) {
        OpenBranches += skipBranch(Rest);
      } else if (isTakenHere(Name, Operand)) {
        ++OpenBranches;
      } else if (Name == "else" && OpenBranches > 0) {
        skipBranch(Rest);
        --OpenBranches;
      } else if (Name == "endif" && OpenBranches > 0) {
        --OpenBranches;
      } else if (!(Name == "include" && follow(Operand, File)) &&
                 !(Name == "define" && define(Operand)) &&
                 !(Name == "pragma" && Operand == "once")) {
        return false;
      }
    }
    return true;
  }

  /// As "defined(_WIN32) || defined(__APPLE__)".
  bool asksForOtherSystem(StringRef Condition) const {
    static constexpr StringRef Others[] = {
        "defined",  "WIN32",     "_WIN32", "WIN64",    "_WIN64",
        "_MSC_VER", "__APPLE__", "MACOSX", "__MACOSX", "__QNX__"};
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Condition, Words, " \t()|&");
    return llvm::all_of(Words, [&](StringRef Word) {
      return llvm::is_contained(Others, Word) && !Defined.contains(Word);
    });
  }

  /// As "#ifdef __linux__" and "#ifndef _WIN32".
  bool isTakenHere(StringRef Test, StringRef Macro) const {
    return Test == "ifdef" ? Macro == "__linux__" && !Defined.contains(Macro)
                           : Test == "ifndef" && asksForOtherSystem(Macro);
  }

  bool define(StringRef Definition) {
    Pending.push_back(Definition.str());
    return isPlainDefinition(Definition) &&
           Defined.insert(macroName(Definition)).second;
  }

  /// A macro that is named after the file has not been defined elsewhere.
  bool opensGuard(StringRef Macro, llvm::ArrayRef<Directive> Rest,
                  StringRef File) {
    return !Rest.empty() && Rest.front().Name == "define" &&
           macroName(Rest.front().Operand) == Macro &&
           StringRef(lettersOf(Macro))
               .contains(lettersOf(path::filename(File))) &&
           Defined.insert(Macro).second;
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
    if (llvm::none_of(Includes, [&](auto &Old) { return Old.Name == Operand; }))
      Includes.push_back({Operand.str(), std::exchange(Pending, {})});
    return true;
  }

  const SearchPath &Folders;
  llvm::vfs::FileSystem &Files;
  llvm::StringSet<> Defined;
  std::vector<std::string> Pending;
  std::set<llvm::sys::fs::UniqueID> Visited;
};

} // namespace

std::vector<LeadingInclude> leadingIncludes(const CompileCommand &Command,
                                            const SearchPath &Folders,
                                            llvm::vfs::FileSystem &Files) {
  if (llvm::is_contained(Command.ClangFlags, "-include"))
    return {};
  Scanner Scan(Command, Folders, Files);
  Scan.scan(Command.File);
  return std::move(Scan.Includes);
}

std::string includeText(llvm::ArrayRef<LeadingInclude> Includes) {
  std::string Text, Ending;
  for (const auto &[Name, Definitions] : Includes) {
    for (const std::string &Definition : Definitions) {
      Text += "#define " + Definition + "\n";
      Ending += ("#undef " + macroName(Definition) + "\n").str();
    }
    Text += "#include <" + Name + ">\n";
  }
  return Text + Ending;
}

} // namespace cudafix
