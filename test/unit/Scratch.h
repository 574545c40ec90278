// A temporary project folder, with undo records kept beside it.
#ifndef CUDAFIX_TEST_UNIT_SCRATCH_H
#define CUDAFIX_TEST_UNIT_SCRATCH_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>

namespace cudafix {

class ScratchTest : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("cudafix-test", Made));
    Top = std::filesystem::canonical(Made.c_str());
    Root = Top + "/project";
    std::filesystem::create_directory(Root);
    std::filesystem::current_path(Root);
    setenv("XDG_STATE_HOME", (Top + "/state").c_str(), 1);
  }
  void TearDown() override {
    std::filesystem::current_path(Start);
    std::filesystem::remove_all(Top);
  }

  std::string path(const std::string &Name) const { return Root + "/" + Name; }
  /// Gives the file's absolute path.
  std::string write(const std::string &Name, const std::string &Text) const {
    std::filesystem::path Path = path(Name);
    std::filesystem::create_directories(Path.parent_path());
    std::ofstream(Path) << Text;
    return Path;
  }
  std::string read(const std::string &Name) const {
    std::ifstream File(path(Name));
    return {std::istreambuf_iterator<char>(File), {}};
  }
  /// The text of every file, by relative path.
  std::map<std::string, std::string> tree() const {
    std::map<std::string, std::string> Files;
    for (const auto &Each : std::filesystem::recursive_directory_iterator(Root))
      if (std::string Name = Each.path().lexically_relative(Root);
          Each.is_regular_file())
        Files[Name] = read(Name);
    return Files;
  }
  /// Whether `git apply` takes Diff in the project's folder.
  bool gitApply(const std::string &Diff) const {
    write("../change.diff", Diff);
    // NOLINTNEXTLINE(bugprone-command-processor): a fixed command line
    return std::system("git -c core.autocrlf=false apply --whitespace=nowarn "
                       "../change.diff") == 0;
  }

  std::string Top;
  std::string Root;

private:
  std::filesystem::path Start = std::filesystem::current_path();
};

} // namespace cudafix

#endif
