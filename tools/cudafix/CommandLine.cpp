#include "CommandLine.h"
#include "Config/Values.h"
#include "Core/Paths.h"
#include "OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

using llvm::createStringError;
using llvm::Error;

namespace cudafix {
namespace {

void declare(const OptionInfo &Each, CLI::App &Parser, KeyValues &Into) {
  std::string Names = llvm::join(Each.spellings(), ",");
  if (Each.Takes == Arity::Flag) {
    Parser.add_flag(Names)->each(
        [&Into, Name = Each.Name](const std::string &Value) {
          Into[Name] = {Value};
        });
    return;
  }
  // Not a vector option, which would swallow paths and split "[a,b]".
  auto Store = [&Into, Name = Each.Name](const CLI::results_t &Values) {
    Into[Name] = Values;
    return true;
  };
  Parser.add_option(Names, CLI::callback_t(Store))
      ->multi_option_policy(Each.Takes == Arity::One
                                ? CLI::MultiOptionPolicy::TakeLast
                                : CLI::MultiOptionPolicy::TakeAll);
}

/// In reverse, as CLI11 takes them. It would give "--name=" the next word as
/// its value, so that becomes two words.
std::vector<std::string> parserInput(llvm::ArrayRef<std::string> Words) {
  std::vector<std::string> Input;
  for (llvm::StringRef Word : llvm::reverse(Words)) {
    if (Word.starts_with("--") && Word.split('=').second.empty() &&
        Word.consume_back("="))
      Input.emplace_back();
    Input.emplace_back(Word);
  }
  return Input;
}

Error rejectUnknownOption(llvm::StringRef Word) {
  std::vector<std::string> Known;
  for (const OptionInfo &Each : allOptions())
    llvm::append_range(Known, Each.spellings());
  // One dash is more likely a compiler's flag than a slip: -Iinclude.
  std::string Name = Word.split('=').first.str();
  std::optional<std::string> Nearest;
  if (Word.starts_with("--") || llvm::is_contained(Known, "-" + Name))
    Nearest = nearestName(Name, Known);
  return createStringError("unknown option '" + Word + "'; " +
                           (Nearest ? "did you mean '" + *Nearest + "'?"
                                    : "compiler flags go after '--'"));
}

Error checkValues(CommandLine &Line) {
  for (const OptionInfo &Each : allOptions()) {
    std::vector<std::string> Allowed = Each.Choices;
    if (Each.Takes == Arity::Flag)
      Allowed = {"true", "false"};
    if (Each.Takes > Arity::One || Allowed.empty() || !Line.has(Each.Name))
      continue;
    if (auto Found = findName("value", *Line.value(Each.Name), Allowed); !Found)
      return createStringError("--" + Each.Name + ": " +
                               toString(Found.takeError()));
  }
  for (auto [Name, Number] : {std::pair("jobs", &Line.Jobs),
                              std::pair("file-timeout", &Line.FileTimeout)})
    if (auto Text = Line.value(Name);
        Text && !llvm::to_integer(*Text, *Number, 10))
      return createStringError(llvm::Twine("--") + Name + ": '" + *Text +
                               "' is not a whole number");
  if (Line.has("file-timeout") && Line.FileTimeout == 0)
    return createStringError("--file-timeout: the limit must be above 0");
  return Error::success();
}

/// Only a key needs to say that it is off, to overrule the configuration.
void dropFlagsThatAreOff(CommandLine &Line) {
  for (const OptionInfo &Each : allOptions())
    if (Each.Takes == Arity::Flag && Line.value(Each.Name) == "false" &&
        llvm::none_of(llvm::concat<const Key>(generalKeys(), verifyKeys()),
                      [&](const Key &K) { return K.Name == Each.Name; }))
      Line.Options.erase(Each.Name);
}

/// Slips that would write to files which the user did not mean to change.
Error checkSlips(const CommandLine &Line) {
  if (llvm::is_contained(Line.Paths, ""))
    return createStringError("a PATH is empty; '.' is the current folder");
  for (const std::string Name : {"export-fixes", "write-baseline"})
    if (auto File = Line.value(Name);
        File && (File->empty() || isSourceName(*File) || isHeaderName(*File)))
      return createStringError(
          "--" + Name + " needs a file to write that is no source, not '" +
          *File + "'");
  if (Line.Flags)
    for (const OptionInfo &Mode : modeOptions())
      for (llvm::StringRef Flag : *Line.Flags)
        if (Flag.starts_with("--") &&
            llvm::is_contained(Mode.spellings(), Flag.split('=').first))
          return createStringError("'" + Flag + "' goes before '--'");
  return Error::success();
}

Error checkCombinations(const CommandLine &Line) {
  const std::pair<std::string, std::vector<std::string>> Exclusions[] = {
      {"undo", {"check", "diff", "interactive", "export-fixes", "verify"}},
      {"write-baseline",
       {"undo", "diff", "interactive", "export-fixes", "verify",
        "changed-since"}},
      {"check", {"interactive"}},
      {"build-log", {"build-path"}},
      {"lsp",
       {"check", "diff", "interactive", "undo", "export-fixes",
        "write-baseline", "verify", "changed-since"}}};
  for (const auto &[Name, Others] : Exclusions)
    for (const std::string &Other : Others)
      if (Line.has(Name) && Line.has(Other))
        return createStringError("--" + Name + " cannot be used with --" +
                                 Other);
  for (const std::string Name : {"lsp", "interactive"})
    if (Line.has(Name) && Line.value("build-log") == "-")
      return createStringError("--" + Name +
                               " reads stdin, so the build log must be a file");
  for (const Key &Each : verifyKeys())
    if (Line.has(Each.Name) && !Line.has("verify"))
      return createStringError("--" + Each.Name + " needs --verify");
  return Error::success();
}

} // namespace

llvm::Expected<CommandLine>
parseCommandLine(llvm::ArrayRef<std::string> Arguments) {
  CommandLine Line;
  const auto *Dashes = llvm::find(Arguments, "--");
  if (Dashes != Arguments.end())
    Line.Flags.emplace(Dashes + 1, Arguments.end());

  CLI::App Parser;
  Parser.set_help_flag();
  Parser.allow_extras();
  for (const OptionInfo &Each : allOptions())
    declare(Each, Parser, Line.Options);
  try {
    Parser.parse(parserInput({Arguments.begin(), Dashes}));
  } catch (const CLI::Error &Problem) {
    return createStringError(llvm::Twine(Problem.what()) + "; see --help");
  }
  Line.Paths = Parser.remaining();
  for (const std::string &Path : Line.Paths)
    if (Path.starts_with("-"))
      return rejectUnknownOption(Path);
  if (Error Problem = checkValues(Line))
    return Problem;
  dropFlagsThatAreOff(Line);
  if (Error Problem = checkSlips(Line))
    return Problem;
  if (Error Problem = checkCombinations(Line))
    return Problem;
  return Line;
}

} // namespace cudafix
