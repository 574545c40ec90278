#include "Core/Snapshots.h"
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

std::vector<std::string> Snapshots::replaced() const {
  std::lock_guard Guard(Lock);
  std::vector<std::string> Paths;
  Paths.reserve(Replacements.size());
  for (const auto &[Path, Text] : Replacements)
    Paths.push_back(Path);
  return Paths;
}

} // namespace cudafix
