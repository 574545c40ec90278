#include "Driver/HeaderSharing.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using llvm::StringRef;

namespace cudafix {
namespace {

/// To precompile a header takes longer than to read it once.
constexpr size_t MinFilesOfGroup = 3, MinFilesOfHeader = 2;

/// The costly ones. Projects test the include guards of the toolkit's C
/// libraries, so those cannot be read early.
constexpr StringRef CommonHeaders[] = {"algorithm",
                                       "array",
                                       "atomic",
                                       "bitset",
                                       "chrono",
                                       "cmath",
                                       "complex",
                                       "condition_variable",
                                       "cooperative_groups.h",
                                       "cstdio",
                                       "cstdlib",
                                       "cstring",
                                       "cuda_bf16.h",
                                       "cuda_fp16.h",
                                       "cuda_runtime.h",
                                       "deque",
                                       "filesystem",
                                       "fstream",
                                       "functional",
                                       "future",
                                       "iomanip",
                                       "iostream",
                                       "iterator",
                                       "limits",
                                       "list",
                                       "map",
                                       "math.h",
                                       "memory",
                                       "mma.h",
                                       "mutex",
                                       "numeric",
                                       "queue",
                                       "random",
                                       "regex",
                                       "set",
                                       "sstream",
                                       "stack",
                                       "stdexcept",
                                       "stdio.h",
                                       "stdlib.h",
                                       "string",
                                       "string.h",
                                       "thread",
                                       "tuple",
                                       "unordered_map",
                                       "unordered_set",
                                       "utility",
                                       "valarray",
                                       "vector"};

/// These would slow down the files that do without them.
bool isLargeLibrary(StringRef Name) {
  return llvm::any_of(
      std::array{"cooperative_groups/", "cub/", "cuda/", "thrust/"},
      [&](StringRef Folder) { return Name.starts_with(Folder); });
}

struct Member {
  const CompileCommand *Command = nullptr;
  std::set<std::string> Headers;
};

SharedHeaders commonTo(llvm::ArrayRef<Member> Group) {
  std::map<std::string, size_t> Counts;
  SharedHeaders Shared{.Macros = Group.front().Command->Macros};
  for (const Member &Each : Group) {
    for (const std::string &Name : Each.Headers)
      ++Counts[Name];
    std::erase_if(Shared.Macros, [&](const std::string &Macro) {
      return !llvm::is_contained(Each.Command->Macros, Macro);
    });
  }
  for (const auto &[Name, Count] : Counts)
    if (Count >= MinFilesOfHeader)
      Shared.Names.push_back(Name);
  Shared.IsLarge = llvm::any_of(Shared.Names, isLargeLibrary);
  // A header's first reader should be the one that files name most often.
  llvm::stable_sort(Shared.Names, [&](const auto &Left, const auto &Right) {
    return Counts[Left] > Counts[Right];
  });
  return Shared;
}

} // namespace

void HeaderSharing::plan(llvm::ArrayRef<const CompileCommand *> Commands) {
  struct Groups {
    std::vector<Member> Small, Large;
  };
  std::map<std::string, Groups> ByDialect;
  for (const CompileCommand *Command : Commands) {
    if (!Chosen.try_emplace(Command).second || Command->Lang == Language::C)
      continue;
    std::set<std::string> Headers = Scan.systemIncludes(*Command);
    std::erase_if(Headers, [](StringRef Name) {
      return !llvm::is_contained(CommonHeaders, Name) && !isLargeLibrary(Name);
    });
    if (Headers.empty())
      continue;
    Groups &Alike = ByDialect[dialectKey(*Command)];
    (llvm::any_of(Headers, isLargeLibrary) ? Alike.Large : Alike.Small)
        .push_back({Command, Headers});
  }
  for (auto &[Small, Large] : llvm::make_second_range(ByDialect)) {
    if (Large.size() < MinFilesOfGroup)
      llvm::append_range(Small, std::exchange(Large, {}));
    for (const std::vector<Member> *Group : {&Small, &Large}) {
      if (Group->size() < MinFilesOfGroup)
        continue;
      const SharedHeaders &Shared = Sets.emplace_back(commonTo(*Group));
      for (const Member &Each : *Group)
        Chosen[Each.Command] = &Shared;
    }
  }
}

} // namespace cudafix
