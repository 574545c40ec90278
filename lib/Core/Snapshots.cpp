#include "Core/Snapshots.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

namespace cudafix {

llvm::Expected<llvm::StringRef> Snapshots::original(llvm::StringRef Path) {
  std::lock_guard Guard(Lock);
  if (auto Known = Originals.find(Path); Known != Originals.end())
    return Known->second;
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createFileError(Path, Buffer.getError());
  return Originals[Path.str()] = Texts.emplace_back((*Buffer)->getBuffer());
}

llvm::Expected<llvm::StringRef> Snapshots::current(llvm::StringRef Path) {
  {
    std::lock_guard Guard(Lock);
    if (auto Known = Replacements.find(Path); Known != Replacements.end())
      return Known->second;
  }
  return original(Path);
}

void Snapshots::replace(llvm::StringRef Path, std::string Text) {
  std::lock_guard Guard(Lock);
  Replacements[Path.str()] = Texts.emplace_back(std::move(Text));
}

void Snapshots::revert(llvm::StringRef Path) {
  std::lock_guard Guard(Lock);
  Replacements.erase(Path.str());
}

void Snapshots::preload(llvm::StringRef Path, std::string Text) {
  std::lock_guard Guard(Lock);
  Originals[Preloaded.emplace_back(Path)] = Texts.emplace_back(std::move(Text));
}

std::vector<std::string> Snapshots::notOnDisk() const {
  std::lock_guard Guard(Lock);
  std::vector<std::string> Paths = Preloaded;
  llvm::append_range(Paths, llvm::make_first_range(Replacements));
  llvm::sort(Paths);
  return Paths;
}

std::vector<std::string> Snapshots::read() const {
  std::lock_guard Guard(Lock);
  auto Paths = llvm::make_first_range(Originals);
  return {Paths.begin(), Paths.end()};
}

} // namespace cudafix
