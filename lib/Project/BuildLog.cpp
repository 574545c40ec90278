#include "Project/BuildLog.h"
#include "Core/Paths.h"
#include "Core/Text.h"
#include "Project/Flags.h"
#include "Project/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::ArrayRef;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudafix {
namespace {

/// Without the colours of a terminal, and with continued lines joined.
std::vector<std::string> logicalLines(StringRef Text) {
  std::vector<std::string> Lines(1);
  for (StringRef Line : linesOf(Text.drop_front(textStart(Text)))) {
    bool Continues = Line.consume_back("\\");
    for (; Line.contains("\x1b[");
         Line = Line.split("\x1b[").second.drop_until(llvm::isAlpha).substr(1))
      Lines.back() += Line.split("\x1b[").first;
    Lines.back() += Line;
    if (!Continues)
      Lines.emplace_back();
  }
  return Lines;
}

/// The length of the `...` or $(...) that Text starts with; else 0.
size_t substitutionLength(StringRef Text) {
  if (Text.starts_with("`"))
    return std::min(Text.find('`', 1), Text.size() - 1) + 1;
  if (!Text.starts_with("$("))
    return 0;
  size_t At = 2;
  for (int Depth = 1; At < Text.size() && Depth > 0; ++At)
    Depth += int(Text[At] == '(') - int(Text[At] == ')');
  return At;
}

/// The simple commands of a line. The brackets of a subshell come as commands
/// of their own, and what the shell would have to run is left out.
std::vector<std::string> splitCommands(StringRef Line) {
  std::vector<std::string> Commands(1);
  char Quote = 0;
  for (size_t At = 0; At < Line.size(); ++At) {
    char Character = Line[At];
    if (size_t Length =
            Quote == '\'' ? 0 : substitutionLength(Line.substr(At))) {
      At += Length - 1;
    } else if (Character == '\\' && Quote != '\'') {
      Commands.back() += Line.substr(At++, 2);
    } else if (!Quote && StringRef(";&|()").contains(Character)) {
      llvm::append_values(Commands, std::string(1, Character), "");
    } else {
      if (Quote ? Character == Quote : Character == '"' || Character == '\'')
        Quote = Quote ? 0 : Character;
      Commands.back() += Character;
    }
  }
  return Commands;
}

bool isCompiler(StringRef Word) {
  static const llvm::Regex Compiler(
      R"((^|[-_.])(nvcc(_wrapper)?|nvc(\+\+)?|(mpi|g)?(cc|cxx|CC|c\+\+)|g\+\+|clang(\+\+)?|icp?[cx])(-[0-9.]+)?$)");
  return !Word.starts_with("-") && !isSourceName(Word) &&
         Compiler.match(path::filename(Word));
}

/// What may stand before a compiler: launchers, the shell's keywords, and
/// Ninja's and CMake's progress.
bool isPreface(StringRef Word) {
  return isLauncher(Word) || Word.starts_with("[") || Word.ends_with("]") ||
         llvm::is_contained(
             {"then", "else", "do", "{", "+", "libtool:", "compile:"}, Word);
}

class LogParser {
public:
  explicit LogParser(StringRef Folder) : Folders{Folder.str()} {}

  void readLine(StringRef Line) {
    if (followMake(Line))
      return;
    // Each line has a shell of its own.
    std::vector<std::string> Shells = {Folders.back()};
    for (const std::string &Command : splitCommands(Line)) {
      std::vector<std::string> All = splitShellWords(Command);
      ArrayRef<std::string> Words = ArrayRef(All).drop_while(isPreface);
      if (Command == "(")
        Shells.push_back(Shells.back());
      else if (Command == ")" && Shells.size() > 1)
        Shells.pop_back();
      else if (Words.size() > 1 && Words[0] == "cd")
        Shells.back() = realPath(Words[1], Shells.back());
      else if (!Words.empty() && isCompiler(Words[0]))
        addEntries(Words.take_until([](StringRef Word) {
          return Word.ltrim("12").starts_with(">");
        }),
                   Shells.back());
    }
  }

  std::vector<DatabaseEntry> Entries;

private:
  /// Parallel jobs may leave their folders in any order.
  bool followMake(StringRef Line) {
    static const llvm::Regex Change(
        "^ *[^ ]+: (Entering|Leaving) directory [`'](.*)' *$");
    llvm::SmallVector<StringRef> Match;
    if (!Change.match(Line, &Match))
      return false;
    std::string Folder = realPath(Match[2], Folders.back());
    auto Last = std::find(Folders.rbegin(), Folders.rend() - 1, Folder);
    if (Match[1] == "Entering")
      Folders.push_back(Folder);
    else if (Last != Folders.rend() - 1)
      Folders.erase(Last.base() - 1);
    return true;
  }

  void addEntries(ArrayRef<std::string> Words, const std::string &Folder) {
    if (llvm::any_of(Words, [](StringRef Word) {
          return llvm::is_contained({"-E", "-M", "-MM"}, Word);
        }))
      return;
    auto IsSource = [&](size_t At) {
      return At > 0 && isSourceName(Words[At]) &&
             !StringRef(Words[At]).starts_with("-") &&
             !llvm::is_contained({"-o", "-include", "-MT", "-MF", "-MQ", "-D"},
                                 Words[At - 1]);
    };
    for (size_t Source :
         llvm::make_filter_range(llvm::seq(Words.size()), IsSource)) {
      DatabaseEntry &Entry = Entries.emplace_back(Words[Source], Folder);
      for (size_t At : llvm::seq(Words.size()))
        if (At == Source || !IsSource(At))
          Entry.Command.push_back(Words[At]);
      Entry.resolvePaths();
    }
  }

  std::vector<std::string> Folders;
};

} // namespace

std::vector<DatabaseEntry> parseBuildLog(StringRef Text, StringRef Folder) {
  LogParser Parser(Folder);
  for (const std::string &Line : logicalLines(Text))
    Parser.readLine(Line);
  return std::move(Parser.Entries);
}

llvm::Expected<std::vector<DatabaseEntry>> readBuildLog(StringRef Path) {
  auto Log = llvm::MemoryBuffer::getFileOrSTDIN(Path);
  if (!Log)
    return llvm::createStringError("cannot read the build log " + Path + ": " +
                                   Log.getError().message());
  std::vector<DatabaseEntry> Entries =
      parseBuildLog((*Log)->getBuffer(), realPath("."));
  if (Entries.empty())
    return llvm::createStringError(
        "the build log holds no compile command; 'make -nBw', 'ninja -v' and "
        "'pip install -v' print them, but a dry run does not enter a folder "
        "whose recipe says 'make' for $(MAKE)");
  std::string First = Entries.front().File;
  // A dry run has not generated its generated sources.
  llvm::erase_if(Entries, [](const DatabaseEntry &Entry) {
    return !llvm::sys::fs::exists(Entry.File);
  });
  if (Entries.empty())
    return llvm::createStringError(
        "none of the build log's sources exists, such as " + First +
        "; run cudafix where the build started, or give make -w");
  return Entries;
}

} // namespace cudafix
