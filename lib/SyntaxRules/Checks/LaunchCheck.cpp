#include "SyntaxRules/Checks/LaunchCheck.h"
#include "Conventions/FileFacts.h"
#include "Core/Text.h"
#include "Edit/SourceSpan.h"
#include "Edit/Tokens.h"

using namespace clang;

namespace cudafix::syntax {
namespace {

using Form = LaunchCheckStyle::Form;

/// Whether the habit's arguments are those that this definition takes.
bool takes(const ProjectCheck &Found, Form Given) {
  unsigned Count = Given == Form::Place ? 2 : Given == Form::Message;
  if (const MacroInfo *Macro = Found.Macro)
    return Macro->isFunctionLike() == (Given != Form::Bare) &&
           (Macro->getNumParams() == Count || Macro->isVariadic());
  return Given != Form::Bare && Found.Checker &&
         Found.Checker->getMinRequiredArguments() <= Count &&
         Count <= Found.Checker->getNumParams();
}

/// What most of the file's messages for this check say after a kernel's name.
StringRef usualWording(StringRef File, StringRef Check) {
  std::map<StringRef, std::set<StringRef>> Subjects;
  std::vector<RawToken> Tokens = tokenise(File);
  for (size_t Index = 0; Index + 3 < Tokens.size(); ++Index)
    if (StringRef Message = Tokens[Index + 2].Text;
        Tokens[Index] == Check && Tokens[Index + 3] == ")" &&
        Message.consume_front("\"") && Message.consume_back("\"")) {
      StringRef Subject = Message.take_while(isIdentifierCharacter);
      if (!Subject.empty())
        Subjects[Message.drop_front(Subject.size())].insert(Subject);
    }
  // Only a first word that varies is known to be a name.
  StringRef Best = " launch failed";
  size_t Most = 1;
  for (const auto &[Rest, Names] : Subjects)
    if (Names.size() > Most) {
      Best = Rest;
      Most = Names.size();
    }
  return Best;
}

} // namespace

ArrayRef<LaunchCheckStyle> LaunchChecks::habitsAt(const Stmt *Node) {
  const SourceManager &Sources = Checks.Code.Unit.sources();
  FileID File = Sources.getFileID(Sources.getExpansionLoc(Node->getBeginLoc()));
  auto [Known, IsNew] = ProjectStyle.try_emplace(File);
  if (IsNew) {
    Known->second =
        byUse(readFacts(Sources.getBufferData(File), /*IsHeader=*/false)
                  .LaunchChecks);
    llvm::append_range(Known->second, Checks.ProjectStyle.LaunchChecks);
  }
  return Known->second;
}

std::optional<LaunchCheck> LaunchChecks::byMacro(const LaunchCheckStyle &Habit,
                                                 const CheckRequest &Request,
                                                 const Check &ForCalls,
                                                 StringRef Subject) {
  const VisibleChecks &Visible = Checks.Chooser.Visible;
  const MacroInfo *Macro = Visible.macroAt(Habit.Name, Request.At);
  auto [Known, IsNew] = Sound.try_emplace({Habit.Name, Macro});
  if (IsNew)
    Known->second =
        findLaunchCheck(Checks.Code, Checks.Uses, Checks.ProjectStyle,
                        Known->first.first, Macro);
  const std::optional<ProjectCheck> &Found = Known->second;
  if (!Found || !takes(*Found, Habit.Takes) || Visible.hasSideEffects(*Found) ||
      !Visible.whyUnfit(*Found, Request).empty())
    return std::nullopt;

  OnError Wanted = Checks.Chosen.Failure;
  if (Wanted == OnError::Auto &&
      Visible.usageOf(Habit.Name, Request.At) != Usage::InFunction) {
    std::optional<OnError> Shown =
        Checks.Chooser.Styles.shownBy(*Checks.Code.owner(Request.At));
    // A function that returns or throws may still use the project's exit.
    if (Shown > OnError::Abort && ForCalls.Reaction > OnError::Abort)
      Wanted = *Shown;
  }
  if (Wanted != OnError::Auto && Found->Reaction != Wanted &&
      (Wanted != OnError::Exit || Found->Reaction == OnError::Log))
    return std::nullopt;

  std::string Line = Habit.Name;
  if (Habit.Takes == Form::Message) {
    StringRef File = fileTextAt(
        Checks.Code.Unit,
        Checks.Code.Unit.sources().getExpansionLoc(Request.At->getBeginLoc()));
    auto [Wording, IsFirst] = Wordings.try_emplace({File.data(), Habit.Name});
    if (IsFirst)
      Wording->second = usualWording(File, Habit.Name);
    Line += ("(\"" + Subject + Wording->second + "\")").str();
  } else if (Habit.Takes != Form::Bare) {
    Line += Habit.Takes == Form::Place ? "(__FILE__, __LINE__)" : "()";
  }
  if (Habit.HasSemicolon || Found->Shape != CheckShape::Block)
    Line += ";";
  return LaunchCheck{
      {.Name = Habit.Name,
       .Shape = Found->Shape,
       .Reaction = Found->Reaction,
       .Level = ForCalls.Level,
       .Remark = ForCalls.Level == Safety::Safe ? "" : ForCalls.Remark},
      {Line}};
}

llvm::Expected<LaunchCheck> LaunchChecks::choose(const CheckRequest &Request,
                                                 const CheckSite &Site,
                                                 StringRef Subject) {
  llvm::Expected<Check> ForCalls = Checks.Chooser.choose(Request);
  if (!ForCalls)
    return ForCalls.takeError();
  if (ForCalls->Name == PyTorchCheck)
    return LaunchCheck{std::move(*ForCalls),
                       {"C10_CUDA_KERNEL_LAUNCH_CHECK();"}};
  const VisibleChecks &Visible = Checks.Chooser.Visible;
  // A check that only warns leaves the error for whoever else may read it.
  bool Peeks = !Request.MayStop || (ForCalls->Reaction == OnError::Log &&
                                    Checks.Chosen.Failure != OnError::Log);
  StringRef Wanted = Peeks ? "cudaPeekAtLastError" : "cudaGetLastError";
  std::optional<StringRef> Reader = Visible.spell(Wanted, Request.At);
  for (const LaunchCheckStyle &Habit : habitsAt(Request.At)) {
    if (!Request.MayStop || !Checks.Chosen.CheckMacro.empty() ||
        (Peeks && !Request.Doubt.empty()))
      break;
    if (Habit.Takes != Form::Status) {
      if (auto Found = byMacro(Habit, Request, *ForCalls, Subject))
        return *Found;
    } else if (Habit.Name == ForCalls->Name && !ForCalls->IsAdded &&
               (readsErrorSlot(Habit.Reader) ||
                Visible.macroAt(Habit.Reader, Request.At))) {
      if (!readsErrorSlot(Habit.Reader) || Reader == Wanted)
        Reader = Habit.Reader;
      break;
    }
  }

  LaunchCheck Result{std::move(*ForCalls)};
  if (!Reader) {
    Result.Level = Safety::Unsafe;
    Result.Remark = "another configuration renames CUDA's calls, and has no "
                    "name for " +
                    Wanted.str();
  }
  std::string Read = Reader.value_or(Wanted).str() + "()";
  if (!Result.Jump) {
    Result.Lines = {Result.Name + "(" + Read + ");"};
    return Result;
  }
  StringRef Success = runtimeStatus().Success;
  JumpText Test(*Result.Jump, *Site.Statement,
                Visible.spell(Success, Request.At).value_or(Success));
  Result.Lines = {Test.Open + Read + Test.Close + ";"};
  if (!Test.LastLine.empty())
    Result.Lines.push_back(Test.LastLine);
  return Result;
}

} // namespace cudafix::syntax
