#include "Completion.h"
#include "OptionTable.h"
#include "Process/Process.h"
#include "llvm/ADT/StringExtras.h"

namespace cudafix {

/// The values of an option, with spaces between; empty if they are not known.
static std::string wordsFor(const OptionInfo &Each,
                            llvm::ArrayRef<std::string> Rules) {
  return Each.ValueName.starts_with("RULE") ? llvm::join(Rules, " ")
                                            : llvm::join(Each.Choices, " ");
}

void printBashCompletion(llvm::ArrayRef<std::string> Rules,
                         llvm::raw_ostream &OS) {
  OS << R"(_cudafix() {
  local word=$2 option=$3 words='' head=''
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == = ]] && word=
  case $option in
)";
  std::vector<std::string> Spellings;
  for (const OptionInfo &Each : allOptions()) {
    llvm::append_range(Spellings, Each.spellings());
    if (std::string Words = wordsFor(Each, Rules); !Words.empty())
      OS << "  --" << Each.Name << ") words='" << Words << "' ;;\n";
  }
  OS << "  *) [[ $word == -* ]] && words='" << llvm::join(Spellings, " ")
     << R"sh(' ;;
  esac
  [[ $word == *,* ]] && head=${word%,*},
  mapfile -t COMPREPLY < <(compgen -P "$head" -W "$words" -- "${word##*,}")
}
complete -o default -F _cudafix cudafix
)sh";
}

void printZshCompletion(llvm::ArrayRef<std::string> Rules,
                        llvm::raw_ostream &OS) {
  OS << "#compdef cudafix\n_arguments -S \\\n";
  for (const OptionInfo &Each : allOptions()) {
    std::string Words = wordsFor(Each, Rules);
    std::string Action = Each.Takes == Arity::CommaSeparated
                             ? "_values -s , value " + Words
                         : !Words.empty()          ? "(" + Words + ")"
                         : Each.ValueName == "DIR" ? "_files -/"
                                                   : "_files";
    bool IsFlag = Each.Takes == Arity::Flag;
    for (const std::string &Spelling : Each.spellings()) {
      std::string Spec = (Each.Takes > Arity::One ? "*" : "") + Spelling;
      if (!IsFlag)
        Spec += Spelling.starts_with("--") ? "=" : "+";
      Spec += "[" + Each.Help + "]" + (IsFlag ? "" : ":value:" + Action);
      OS << "  " << shellQuote(Spec) << " \\\n";
    }
  }
  OS << "  '*:path:_files'\n";
}

void printFishCompletion(llvm::ArrayRef<std::string> Rules,
                         llvm::raw_ostream &OS) {
  for (const OptionInfo &Each : allOptions()) {
    OS << "complete -c cudafix";
    for (llvm::StringRef Spelling : Each.spellings())
      OS << (Spelling.starts_with("--") ? " -l " : " -s ")
         << Spelling.ltrim('-');
    if (std::string Words = wordsFor(Each, Rules); !Words.empty())
      OS << " -x -a " << shellQuote(Words);
    else if (Each.Takes != Arity::Flag)
      OS << " -r";
    OS << " -d " << shellQuote(Each.Help) << '\n';
  }
}

} // namespace cudafix
