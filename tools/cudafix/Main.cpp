// cudafix: answers what needs no source itself, and hands the rest to runJob.
#include "Completion.h"
#include "Config/Values.h"
#include "Core/Cache.h"
#include "Driver/Driver.h"
#include "Job.h"
#include "Manual.h"
#include "Report/Report.h"
#include "Report/RulePages.h"
#include "llvm/Config/llvm-config.h"
#include <csignal>

using namespace cudafix;
using llvm::errs;
using llvm::outs;

namespace {

ExitCode fail(const llvm::Twine &Message) {
  printError(Message, errs());
  return Incomplete;
}

void chooseColours(llvm::StringRef When) {
  const char *Refusal = std::getenv("NO_COLOR");
  bool Automatic = When == "auto" && !(Refusal && *Refusal);
  for (llvm::raw_fd_ostream *OS : {&outs(), &errs()})
    OS->enable_colors(When == "always" || (Automatic && OS->has_colors()));
}

ExitCode explain(llvm::StringRef Rule) {
  auto Index = findName("rule", Rule, ruleNames());
  if (!Index)
    return fail(toString(Index.takeError()));
  printRulePage(*allRules()[*Index], outs());
  return Clean;
}

void generate(llvm::StringRef What) {
  if (What == "bash")
    printBashCompletion(ruleNames(), outs());
  else if (What == "zsh")
    printZshCompletion(ruleNames(), outs());
  else if (What == "fish")
    printFishCompletion(ruleNames(), outs());
  else if (What == "man")
    printManPage(allRules(), outs());
  else if (What == "option-tables")
    printOptionTables(outs());
  else
    printRuleIndex(allRules(), outs());
}

ExitCode dispatch(const CommandLine &Line) {
  if (Line.has("clear-cache"))
    if (llvm::Error Problem = clearCache(cacheFolder()))
      return fail(toString(std::move(Problem)));
  if (Line.has("help"))
    printHelp(outs());
  else if (Line.has("version"))
    outs() << "cudafix " CUDAFIX_VERSION " (Clang " LLVM_VERSION_STRING ")\n";
  else if (Line.has("list-rules"))
    printRuleList(allRules(), outs());
  else if (auto Rule = Line.value("explain"))
    return explain(*Rule);
  else if (auto What = Line.value("generate"))
    generate(*What);
  else if (!Line.has("clear-cache") || !Line.Paths.empty() ||
           Line.has("build-path") || Line.has("build-log") || Line.has("lsp") ||
           Line.has("undo"))
    return runJob(Line);
  return Clean;
}

} // namespace

int main(int Count, char **Words) {
  std::signal(SIGCHLD, SIG_DFL); // If ignored, no child could be waited for.
  chooseColours("auto");
  auto Line =
      parseCommandLine(std::vector<std::string>(Words + 1, Words + Count));
  if (!Line)
    return fail(toString(Line.takeError()));
  chooseColours(Line->value("color").value_or("auto"));
  ExitCode Code = dispatch(*Line);
  outs().flush();
  if (outs().has_error()) {
    Code = fail("cannot write the output: " + outs().error().message());
    outs().clear_error();
  }
  return Code;
}
