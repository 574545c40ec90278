#include "Patch/Rendering.h"
#include "llvm/ADT/STLExtras.h"

namespace cudafix {

void Rendering::append(llvm::StringRef More, const Origin &From) {
  if (More.empty())
    return;
  Runs.push_back({static_cast<unsigned>(Text.size()), From});
  Text += More;
}

void Rendering::insertPrologue(unsigned OriginalOffset,
                               llvm::StringRef Prologue) {
  if (Prologue.empty())
    return;
  auto Next = llvm::find_if(Runs, [&](const Run &Candidate) {
    return Candidate.From.Begin >= OriginalOffset ||
           Candidate.From.End > OriginalOffset;
  });
  if (Next != Runs.end() && Next->From.isOriginal() &&
      Next->From.Begin < OriginalOffset) {
    Run Tail{Next->Start + OriginalOffset - Next->From.Begin,
             {OriginalOffset, Next->From.End}};
    Next->From.End = OriginalOffset;
    Next = Runs.insert(Next + 1, Tail);
  }
  PrologueBegin = Next == Runs.end() ? Text.size() : Next->Start;
  PrologueSize = Prologue.size();
  Text.insert(PrologueBegin, Prologue);
  for (Run &Later : llvm::make_range(Next, Runs.end()))
    Later.Start += PrologueSize;
  Runs.insert(Next,
              {PrologueBegin, {OriginalOffset, OriginalOffset, {}, true}});
}

std::vector<Rendering::Run>::const_iterator
Rendering::runAt(unsigned Offset) const {
  auto After = llvm::partition_point(
      Runs, [&](const Run &Candidate) { return Candidate.Start <= Offset; });
  return Runs.empty() ? After : After - 1;
}

Origin Rendering::originOf(unsigned Offset) const {
  return Runs.empty() ? Origin() : runAt(Offset)->From;
}

unsigned Rendering::originalBegin(unsigned Offset) const {
  if (Runs.empty())
    return 0;
  const auto &[Start, From] = *runAt(Offset);
  return From.isOriginal() ? std::min(From.Begin + Offset - Start, From.End)
                           : From.Begin;
}

unsigned Rendering::originalEnd(unsigned Offset) const {
  if (Offset == 0)
    return 0;
  Origin Last = originOf(Offset - 1);
  return Last.isOriginal() ? std::min(originalBegin(Offset - 1) + 1, Last.End)
                           : Last.End;
}

std::vector<EditId> Rendering::editsAround(unsigned Begin, unsigned End) const {
  std::vector<EditId> Edits;
  for (auto Next = runAt(std::max(Begin, 1U) - 1);
       Next != Runs.end() && Next->Start <= End; ++Next)
    if (Next->From.AddedBy)
      Edits.push_back(*Next->From.AddedBy);
  return Edits;
}

bool Rendering::cutsPrologue(unsigned Begin, unsigned End) const {
  return Begin < PrologueBegin + PrologueSize && End > PrologueBegin;
}

unsigned Rendering::withoutPrologue(unsigned Offset) const {
  return Offset > PrologueBegin ? Offset - PrologueSize : Offset;
}

std::vector<Edit> Rendering::netEdits(const std::string &File,
                                      unsigned OriginalSize) const {
  std::vector<Edit> Edits;
  unsigned OldKept = 0;
  unsigned NewKept = 0;
  auto KeepFrom = [&](unsigned Old, unsigned New) {
    if (Old != OldKept || New != NewKept)
      Edits.push_back(
          {{File, OldKept, Old}, Text.substr(NewKept, New - NewKept)});
  };
  for (const auto &[Start, From] : Runs) {
    if (!From.isOriginal())
      continue;
    KeepFrom(From.Begin, Start);
    OldKept = From.End;
    NewKept = Start + From.End - From.Begin;
  }
  KeepFrom(OriginalSize, Text.size());
  return Edits;
}

} // namespace cudafix
