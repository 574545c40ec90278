// The real rules on seeded random programs, saved in several ways.
#include "Project.h"
#include "llvm/ADT/StringExtras.h"
#include <random>

using namespace cudafix;
using llvm::StringRef;

namespace {

/// "@" stands for a number that no other statement has.
constexpr StringRef Statements[] = {
    "cudaDeviceSynchronize();",
    "cudaThreadSynchronize();",
    "cudaMemset(device, 0, n * sizeof(float));cudaSetDevice(0);",
    "cudaMemcpy(host, device,\n\t     sizeof host, cudaMemcpyDeviceToHost);",
    "scale<<<1, 64>>>(device, 64);",
    "float b@[400000];\n  cudaMemcpy(device, b@, 256, cudaMemcpyDefault);",
    "float *d@;\n  cudaMalloc(&d@, 64);\n  scale<<<1, 64>>>(d@, 64);",
    "n += @; // keep: cafe  ",
    "/* keep */\t",
};

constexpr StringRef Governed[] = {
    "if (n > @)\n    ",
    "for (int i = 0; i < n; ++i) ",
    "if (n == @) return 1;\n  else\n    ",
};

std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  return llvm::join(llvm::split(Text, Old), New);
}

std::string randomProgram(unsigned Seed) {
  std::mt19937 Random(Seed);
  std::string Text = "// keep: cafe\n\n"
                     "__global__ void scale(float *v, int n) {\n"
                     "  if (threadIdx.x < n) v[threadIdx.x] *= 2;\n}\n"
                     "int main(int n, char **) {\n"
                     "  float host[64], *device;\n"
                     "  cudaMalloc(&device, 4096);\n";
  for (int Index = 0; Index < 14; ++Index) {
    StringRef Next = Statements[Random() % std::size(Statements)];
    StringRef Head = Governed[Random() % std::size(Governed)];
    if (Next.count(';') != 1 || Random() % 2)
      Head = "";
    Text += replaceAll(("  " + Head + Next + "\n").str(), "@",
                       std::to_string(Index));
  }
  return Text + "}\n";
}

std::vector<std::string> keptLines(StringRef Text) {
  std::vector<std::string> Lines;
  for (StringRef Line : llvm::split(Text, '\n'))
    if (Line.contains("keep"))
      Lines.push_back(Line.str());
  return Lines;
}

using Saving = std::string (*)(StringRef);
constexpr Saving Savings[] = {
    [](StringRef Text) { return replaceAll(Text, "\n", "\r\n"); },
    [](StringRef Text) { return ("\xEF\xBB\xBF" + Text).str(); },
    [](StringRef Text) { return replaceAll(Text, "cafe", "caf\xE9"); },
    [](StringRef Text) { return Text.drop_back().str(); },
};

class RandomProgram : public ProjectTest,
                      public testing::WithParamInterface<unsigned> {
protected:
  void SetUp() override {
    ProjectTest::SetUp();
    source(Name, Old);
    Request.Project.CacheFolder = Top + "/cache";
  }
  const std::string Name = "a folder/main.cu";
  const std::string Old = randomProgram(GetParam());
};

TEST_P(RandomProgram, HoldsItsPromises) {
  Request.Action = Mode::Diff;
  ASSERT_TRUE(gitApply(runOn().Diff));
  std::string Patched = read(Name);

  write(Name, Old);
  Request.Action = Mode::InPlace;
  std::vector<std::string> Findings = fates(runOn());
  std::string New = read(Name);
  EXPECT_EQ(New, Patched);
  EXPECT_EQ(keptLines(New), keptLines(Old));
  for (StringRef Fate : Findings)
    EXPECT_FALSE(Fate.contains("backed out")) << Fate.str() << "\n" << Old;
  EXPECT_TRUE(runOn().Rewrites.empty()) << Old;

  for (Saving Save : Savings) {
    write(Name, Save(Old));
    EXPECT_EQ(fates(runOn()), Findings);
    EXPECT_EQ(read(Name), Save(New));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomProgram, testing::Range(0U, 6U));

} // namespace
