#include "Manual.h"
#include "OptionTable.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudafix {
namespace {

std::string usageOf(const OptionInfo &Each) {
  return StringRef(llvm::join(Each.spellings(), ", ") + " " +
                   Each.placeholder())
      .rtrim()
      .str();
}

std::string helpOf(const OptionInfo &Each) {
  return Each.Help + (Each.Takes == Arity::Many ? "; may be repeated" : "");
}

/// Prints Label, then Text in a column that starts at Margin.
void printWrapped(const std::string &Label, StringRef Text, size_t Margin,
                  llvm::raw_ostream &OS) {
  constexpr size_t Width = 80;
  std::string Line = Label;
  if (!Line.empty() && Line.size() + 2 > Margin)
    OS << std::exchange(Line, "") << '\n';
  Line.resize(Margin, ' ');
  for (StringRef Word : llvm::split(Text, ' ')) {
    if (Line.size() + Word.size() > Width)
      OS << StringRef(std::exchange(Line, std::string(Margin, ' '))).rtrim()
         << '\n';
    Line += Word.str() + " ";
  }
  OS << StringRef(Line).rtrim() << '\n';
}

std::string backslashed(StringRef Text, StringRef Special) {
  std::string Result;
  for (char Each : Text) {
    if (Special.contains(Each))
      Result += '\\';
    Result += Each;
  }
  return Result;
}

std::string roff(StringRef Text) { return "\\&" + backslashed(Text, "-\\"); }

void printManItem(const llvm::Twine &Term, StringRef Meaning,
                  llvm::raw_ostream &OS) {
  OS << ".TP\n\\fB" << roff(Term.str()) << "\\fR\n" << roff(Meaning) << ".\n";
}

} // namespace

void printHelp(llvm::raw_ostream &OS) {
  OS << "Usage: cudafix " << Synopsis << "\n\n";
  printWrapped("", Overview, 0, OS);
  for (const OptionGroup &Group : optionGroups()) {
    OS << '\n' << Group.Title << ":\n";
    for (const OptionInfo &Each : Group.Options)
      printWrapped("  " + usageOf(Each), helpOf(Each), 26, OS);
  }
  OS << "\nExit status:\n";
  for (auto [Code, Meaning] : llvm::enumerate(ExitMeanings))
    printWrapped("  " + std::to_string(Code), Meaning, 5, OS);
}

void printManPage(llvm::ArrayRef<const RuleInfo *> Rules,
                  llvm::raw_ostream &OS) {
  OS << ".TH CUDAFIX 1 \"\" \"cudafix " CUDAFIX_VERSION "\"\n"
     << ".SH NAME\ncudafix \\- repair faults in CUDA source\n"
     << ".SH SYNOPSIS\n.B cudafix\n"
     << roff(Synopsis) << '\n'
     << ".SH DESCRIPTION\n"
     << roff(Overview) << "\n.SH OPTIONS\n";
  for (const OptionGroup &Group : optionGroups()) {
    OS << ".SS " << Group.Title << '\n';
    for (const OptionInfo &Each : Group.Options)
      printManItem(usageOf(Each), helpOf(Each), OS);
  }
  OS << ".SH RULES\n";
  for (const RuleInfo *Rule : Rules)
    printManItem(Rule->Name, Rule->Summary, OS);
  OS << ".SH EXIT STATUS\n";
  for (auto [Code, Meaning] : llvm::enumerate(ExitMeanings))
    printManItem(llvm::Twine(Code), Meaning, OS);
  OS << ".SH FILES\n";
  printManItem(
      ".cudafix.yaml",
      "Settings, found upwards from each file. Its keys are the options "
      "under \"Rules and fixes\" and, below \"verify:\", those under "
      "\"Verification\"",
      OS);
  printManItem("$XDG_CACHE_HOME/cudafix", "The cache", OS);
  OS << ".SH SUPPRESSION COMMENTS\n";
  printManItem("// cudafix: ignore RULE", "Silences its line", OS);
  printManItem("// cudafix: ignore-next-line RULE", "Silences the next line",
               OS);
  printManItem("// cudafix: off", "Silences all up to // cudafix: on", OS);
}

void printOptionTables(llvm::raw_ostream &OS) {
  for (const OptionGroup &Group : optionGroups()) {
    OS << "\n### " << Group.Title << "\n\n| Option | Meaning |\n|---|---|\n";
    for (const OptionInfo &Each : Group.Options)
      OS << "| `" << backslashed(usageOf(Each), "|") << "` | " << helpOf(Each)
         << " |\n";
  }
  OS << "\n## Exit status\n\n| Status | Meaning |\n|---|---|\n";
  for (auto [Code, Meaning] : llvm::enumerate(ExitMeanings))
    OS << "| " << Code << " | " << Meaning << " |\n";
}

} // namespace cudafix
