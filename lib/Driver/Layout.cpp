#include "Driver/Layout.h"
#include "Driver/Encoding.h"
#include "Format/Format.h"

namespace cudafix {

std::vector<Rewrite> layOut(std::vector<Rewrite> Changes, Snapshots &Files,
                            const WorkerLimits &Limits,
                            std::set<std::string> &Warnings) {
  std::vector<Task> Tasks;
  for (Rewrite &Change : Changes) {
    llvm::Expected<bool> Applies = hasStyle(Change.File);
    if (!Applies) {
      Warnings.insert("new code is not formatted: " +
                      toString(Applies.takeError()));
      continue;
    }
    if (!*Applies)
      continue;
    llvm::StringRef Old =
        Change.IsNew ? "" : cantFail(Files.original(Change.File));
    Tasks.push_back({[&, Old] {
                       ByteWriter Out;
                       encode(Out, formatEdits(Change, Old));
                       return std::move(Out.Bytes);
                     },
                     [&](llvm::Expected<std::string> Bytes, Duration) {
                       if (!Bytes) {
                         Warnings.insert(Change.File + " is not formatted: " +
                                         toString(Bytes.takeError()));
                         return;
                       }
                       ByteReader In(*Bytes);
                       decode(In, Change.Edits);
                     },
                     Duration(Old.size())});
  }
  WorkerPool(Limits).run(Tasks);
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
