#include "Report/RulePages.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudafix {

static void printExample(llvm::StringRef Title, llvm::StringRef Code,
                         llvm::raw_ostream &OS) {
  if (!Code.trim().empty())
    OS << "\n## " << Title << "\n\n```cuda\n"
       << Code.ltrim('\n').rtrim() << "\n```\n";
}

void printRulePage(const RuleInfo &Rule, llvm::raw_ostream &OS) {
  OS << "# " << Rule.Name << "\n\n"
     << Rule.Summary << ".\n\n"
     << Rule.Description.trim() << '\n';
  printExample("Before", Rule.Before, OS);
  printExample("After", Rule.After, OS);
  OS << "\n## Fix safety\n\n" << Rule.FixSafety.trim() << '\n';
}

void printRuleIndex(llvm::ArrayRef<const RuleInfo *> Rules,
                    llvm::raw_ostream &OS) {
  OS << "# Rules\n\n`cudafix --explain RULE` prints these pages, which are "
        "generated from the rules' source.\nA fix that a page calls safe "
        "is unsafe beside [code that the analysis does not "
        "follow](../usage.md#when-a-fix-is-withheld).\n\n| Rule | Finds "
        "|\n|---|---|\n";
  for (const RuleInfo *Rule : Rules)
    OS << llvm::formatv("| [`{0}`]({0}.md) | {1} |\n", Rule->Name,
                        Rule->Summary);
}

void printRuleList(llvm::ArrayRef<const RuleInfo *> Rules,
                   llvm::raw_ostream &OS) {
  for (const RuleInfo *Rule : Rules)
    OS << llvm::formatv("{0,-20} {1}\n", Rule->Name, Rule->Summary);
}

} // namespace cudafix
