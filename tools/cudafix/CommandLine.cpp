#include "CommandLine.h"
#include "Config/Values.h"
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
    bool IsKey =
        llvm::any_of(llvm::concat<const Key>(generalKeys(), verifyKeys()),
                     [&](const Key &K) { return K.Name == Each.Name; });
    Parser.add_flag_function(Names,
                             [&Into, IsKey, Name = Each.Name](auto Count) {
                               if (Count > 0 || IsKey)
                                 Into[Name] = {Count > 0 ? "true" : "false"};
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
    if (Each.Takes != Arity::One || Each.Choices.empty() ||
        !Line.has(Each.Name))
      continue;
    if (auto Found = findName("value", *Line.value(Each.Name), Each.Choices);
        !Found)
      return createStringError("--" + Each.Name + ": " +
                               toString(Found.takeError()));
  }
  for (auto [Name, Number] : {std::pair("jobs", &Line.Jobs),
                              std::pair("file-timeout", &Line.FileTimeout)})
    if (auto Text = Line.value(Name);
        Text && !llvm::to_integer(*Text, *Number, 10))
      return createStringError(llvm::Twine("--") + Name + ": '" + *Text +
                               "' is not a whole number");
  return Error::success();
}

Error checkCombinations(const CommandLine &Line) {
  const std::pair<std::string, std::vector<std::string>> Exclusions[] = {
      {"undo", {"check", "diff", "interactive", "export-fixes", "verify"}},
      {"write-baseline",
       {"undo", "diff", "interactive", "export-fixes", "verify",
        "changed-since"}},
      {"check", {"interactive"}}};
  for (const auto &[Name, Others] : Exclusions)
    for (const std::string &Other : Others)
      if (Line.has(Name) && Line.has(Other))
        return createStringError("--" + Name + " cannot be used with --" +
                                 Other);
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
    Parser.parse(std::vector<std::string>(std::reverse_iterator(Dashes),
                                          Arguments.rend()));
  } catch (const CLI::Error &Problem) {
    return createStringError(llvm::Twine(Problem.what()) + "; see --help");
  }
  Line.Paths = Parser.remaining();
  for (const std::string &Path : Line.Paths)
    if (Path.starts_with("-"))
      return rejectUnknownOption(Path);
  if (Error Problem = checkValues(Line))
    return Problem;
  if (Error Problem = checkCombinations(Line))
    return Problem;
  return Line;
}

} // namespace cudafix
