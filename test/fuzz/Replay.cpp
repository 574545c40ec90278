// Stands in for libFuzzer under ctest: feeds a target the seeds in a folder,
// then a series of their mutations that is the same on every run.
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include <algorithm>
#include <random>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size);

namespace {

std::vector<std::string> readSeeds(llvm::StringRef Folder) {
  std::vector<std::string> Seeds;
  std::error_code Problem;
  for (llvm::sys::fs::directory_iterator Entry(Folder, Problem), End;
       Entry != End && !Problem; Entry.increment(Problem))
    if (auto Buffer = llvm::MemoryBuffer::getFile(Entry->path()))
      Seeds.emplace_back((*Buffer)->getBuffer());
  std::ranges::sort(Seeds);
  return Seeds;
}

void mutate(std::string &Input, const std::string &Donor,
            std::mt19937 &Random) {
  size_t At = Random() % (Input.size() + 1), Length = 1 + Random() % 24;
  switch (Random() % 8) {
  case 0:
    Input.resize(At);
    break;
  case 1:
  case 2:
    Input.erase(At, Length);
    break;
  case 3:
  case 4:
    Input.insert(At, 1, static_cast<char>(Random()));
    break;
  default:
    Input.insert(At, Donor, Random() % (Donor.size() + 1), Length);
  }
}

void feed(const std::string &Input) {
  std::vector<uint8_t> Bytes(Input.begin(), Input.end());
  LLVMFuzzerTestOneInput(Bytes.data(), Bytes.size());
}

} // namespace

int main(int Count, char **Words) {
  constexpr unsigned Mutants = 20000;
  std::vector<std::string> Seeds = readSeeds(Count == 2 ? Words[1] : "");
  if (Seeds.empty()) {
    llvm::errs() << "expected a folder of seeds\n";
    return 1;
  }
  std::ranges::for_each(Seeds, feed);
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (unsigned Round = 0; Round < Mutants; ++Round) {
    std::string Input = Seeds[Random() % Seeds.size()];
    for (unsigned Steps = 1 + Random() % 6; Steps; --Steps)
      mutate(Input, Seeds[Random() % Seeds.size()], Random);
    feed(Input);
  }
  llvm::outs() << Seeds.size() << " seeds and " << Mutants << " mutants\n";
}
