#include "Driver/Layout.h"
#include "Driver/Encoding.h"
#include "Format/Format.h"

namespace cudafix {

std::vector<Rewrite> layOut(std::vector<Rewrite> Changes, Snapshots &Files,
                            const WorkerLimits &Limits,
                            std::set<std::string> &Warnings) {
  std::vector<Rewrite *> Styled;
  for (Rewrite &Change : Changes) {
    llvm::Expected<bool> Applies = hasStyle(Change.File);
    if (!Applies)
      Warnings.insert("new code is not formatted: " +
                      toString(Applies.takeError()));
    else if (*Applies)
      Styled.push_back(&Change);
  }
  runInWorkers(
      Styled.size(), Limits,
      [&](size_t Task) {
        const Rewrite &Change = *Styled[Task];
        ByteWriter Out;
        encode(Out, formatEdits(Change, Change.IsNew ? ""
                                                     : cantFail(Files.original(
                                                           Change.File))));
        return std::move(Out.Bytes);
      },
      [&](size_t Task, llvm::Expected<std::string> Bytes) {
        if (!Bytes) {
          Warnings.insert(Styled[Task]->File +
                          " is not formatted: " + toString(Bytes.takeError()));
          return;
        }
        ByteReader In(*Bytes);
        decode(In, Styled[Task]->Edits);
      });
  return Changes;
}

std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits) {
  std::string Result;
  unsigned Done = 0;
  for (const auto &[Range, New] : Edits) {
    Result += Text.slice(Done, Range.Begin);
    Result += New;
    Done = Range.End;
  }
  return Result + Text.drop_front(Done).str();
}

} // namespace cudafix
