#include "Patch/Write.h"
#include "Patch/StagedFile.h"
#include "Patch/UndoRecord.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cudafix {
namespace {

std::optional<std::string> readFile(StringRef Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  return Buffer ? std::optional((*Buffer)->getBuffer().str()) : std::nullopt;
}

llvm::Error replaceFile(const std::string &Path, StringRef Text) {
  llvm::Expected<StagedFile> Staged = StagedFile::stage(Path, Text);
  return Staged ? Staged->commit() : Staged.takeError();
}

FileOutcome failure(const std::string &Path, llvm::Error Cause) {
  return {Path, FileStatus::Failed, toString(std::move(Cause))};
}

/// Leaves out the files that another run has already given their new text.
std::vector<FileWrite> checkDisk(llvm::ArrayRef<FileWrite> Writes,
                                 std::vector<FileOutcome> &Failed) {
  std::vector<FileWrite> Due;
  for (const FileWrite &Write : Writes) {
    std::optional<std::string> OnDisk = readFile(Write.Path);
    if (OnDisk == Write.New)
      continue;
    if (OnDisk != Write.Old)
      Failed.push_back({Write.Path, FileStatus::Failed,
                        "the file changed on disk while cudafix ran"});
    else if (auto Reason = whyUnwritable(Write.Path))
      Failed.push_back({Write.Path, FileStatus::Failed, *Reason});
    else
      Due.push_back(Write);
  }
  return Due;
}

WriteResult stageAndCommit(llvm::ArrayRef<FileWrite> Writes) {
  WriteResult Result;
  std::vector<StagedFile> Staged;
  for (const FileWrite &Write : Writes) {
    if (auto File = StagedFile::stage(Write.Path, Write.New))
      Staged.push_back(std::move(*File));
    else
      Result.Failed.push_back(failure(Write.Path, File.takeError()));
  }
  Result.Committed = Result.Failed.empty();
  if (Result.Committed)
    for (auto [File, Write] : llvm::zip_equal(Staged, Writes))
      if (llvm::Error Cause = File.commit())
        Result.Failed.push_back(failure(Write.Path, std::move(Cause)));
  return Result;
}

/// Nothing if the file is as it was before the run.
std::optional<FileOutcome> restore(const UndoRecord::Entry &File,
                                   bool OthersRemain) {
  StagedFile::removeLeftover(File.Path);
  std::optional<std::string> OnDisk = readFile(File.Path);
  if (OnDisk == File.Old)
    return std::nullopt;
  auto Refuse = [&](std::string Why) {
    return FileOutcome{File.Path, FileStatus::Failed, std::move(Why)};
  };
  if (!OnDisk)
    return Refuse("not restored: the file was removed since the run");
  if (llvm::xxh3_64bits(*OnDisk) != File.NewDigest)
    return Refuse("not restored: the file was edited since the run");
  if (!File.Old && OthersRemain)
    return Refuse("not removed: a file that was not restored may include it");
  if (llvm::Error Cause = File.Old
                              ? replaceFile(File.Path, *File.Old)
                              : llvm::errorCodeToError(fs::remove(File.Path)))
    return failure(File.Path, std::move(Cause));
  return FileOutcome{File.Path, FileStatus::Changed, {}};
}

} // namespace

llvm::Expected<WriteResult> writeFiles(llvm::ArrayRef<FileWrite> Writes,
                                       const std::string &Root,
                                       std::vector<std::string> Aliases) {
  auto Store = UndoStore::lock();
  if (!Store)
    return Store.takeError();
  WriteResult Result;
  std::vector<FileWrite> Due = checkDisk(Writes, Result.Failed);
  Result.Committed = Result.Failed.empty();
  if (!Result.Committed || Due.empty())
    return Result;

  UndoRecord Record{Root, std::move(Aliases), {}};
  for (const auto &[Path, Old, New] : Due)
    Record.Files.push_back({Path, Old, llvm::xxh3_64bits(New)});
  std::string RecordPath = (*Store)->pathFor(Root);
  std::optional<std::string> Earlier = readFile(RecordPath);
  if (llvm::Error Cause = replaceFile(RecordPath, Record.encode()))
    return llvm::createStringError(
        "nothing was written, as the undo record could not be saved: " +
        RecordPath + ": " + toString(std::move(Cause)));

  Result = stageAndCommit(Due);
  if (!Result.Committed) {
    std::remove(RecordPath.c_str());
    if (llvm::Error Cause = Earlier ? replaceFile(RecordPath, *Earlier)
                                    : llvm::Error::success())
      Result.Failed.push_back(failure(RecordPath, std::move(Cause)));
  }
  return Result;
}

llvm::Expected<std::vector<FileOutcome>> undoLastRun(StringRef Place) {
  auto Store = UndoStore::lock();
  if (!Store)
    return Store.takeError();
  auto NothingToUndo = [&] {
    return llvm::createStringError("there is no run to undo in " + Place);
  };
  std::string RecordPath = (*Store)->find(Place);
  std::optional<std::string> Bytes = readFile(RecordPath);
  if (!Bytes)
    return NothingToUndo();
  llvm::Expected<UndoRecord> Record = UndoRecord::decode(*Bytes);
  if (!Record)
    return llvm::createFileError(RecordPath, Record.takeError());
  if (Record->Files.empty())
    return NothingToUndo();

  std::vector<FileOutcome> Outcomes;
  bool SomeRemain = false;
  for (const UndoRecord::Entry &File : llvm::reverse(Record->Files)) {
    if (std::optional<FileOutcome> Done = restore(File, SomeRemain)) {
      SomeRemain |= Done->Status == FileStatus::Failed;
      Outcomes.push_back(std::move(*Done));
    }
  }
  std::ranges::sort(Outcomes, {}, &FileOutcome::File);
  // An empty record keeps a second undo from reaching an enclosing project.
  // Should it not be saved, the full one is harmless: its files are restored.
  if (!SomeRemain) {
    Record->Files.clear();
    llvm::consumeError(replaceFile(RecordPath, Record->encode()));
  }
  return Outcomes;
}

} // namespace cudafix
