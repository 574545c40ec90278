#include "Project/Flags.h"
#include "../Scratch.h"
#include "Project/Words.h"

using namespace cudafix;

namespace {

using Words = std::vector<std::string>;

class FlagsTest : public ScratchTest {
protected:
  Flags parse(llvm::StringRef Line) const {
    return cantFail(readFlags(splitShellWords(Line), Root));
  }
  /// Each as its option and its path from the project's folder.
  Words paths(llvm::StringRef Line) const {
    Words Found;
    for (const auto &[Option, Path] : parse(Line).Paths)
      Found.push_back(Option + " " + Path.substr(Root.size() + 1));
    return Found;
  }
  std::string failure(llvm::StringRef Line) const {
    return toString(readFlags(splitShellWords(Line), Root).takeError());
  }
};

TEST_F(FlagsTest, ReadsEveryFormOfAnIncludeFolder) {
  EXPECT_EQ(paths("nvcc -Ia -I b -I=c,d --include-path e --include-path=f "
                  "-isystem=g -isystem h -Xcompiler -iquote,i"),
            (Words{"-iquote i", "-I a", "-I b", "-I c", "-I d", "-I e", "-I f",
                   "-isystem g", "-isystem h"}));
}

TEST_F(FlagsTest, SplitsAtCommasOnlyForNvcc) {
  EXPECT_EQ(parse(R"(nvcc -DA=1,B=2 -D=C '-DD=1\,2' '-DE="a,b"' -U F)").Macros,
            (Words{"-DA=1", "-DB=2", "-DC", "-DD=1,2", "-DE=\"a,b\"", "-UF"}));
  EXPECT_EQ(parse("g++ -DA=1,2 -Wp,-DB,-UC").Macros,
            (Words{"-DA=1,2", "-DB", "-UC"}));
}

TEST_F(FlagsTest, LooksInsideHostOptions) {
  Flags Read = parse("nvcc -Xcompiler=-fPIC,-DA --compiler-options '-fopenmp "
                     "-D B' -Xcompiler -D -Xcompiler C");
  EXPECT_EQ(Read.Macros, (Words{"-DA", "-DB", "-DC"}));
  EXPECT_EQ(Read.Semantic, Words{"-fopenmp=libomp"});
}

TEST_F(FlagsTest, TakesTheHeaderBehindClangsPrecompiledOne) {
  write("all.h", "");
  EXPECT_EQ(paths("clang++ -Xclang -include-pch -Xclang all.h.pch "
                  "-Xclang -include -Xclang all.h"),
            Words{"-include all.h"});
}

TEST_F(FlagsTest, DropsWhatIsMeantForOtherTools) {
  Flags Read = parse("nvcc -gencode arch=compute_80,code=sm_80 -arch sm_13 "
                     "-maxrregcount 32 -Xptxas -Dx -Xlinker -Iy -Xcudafe -Uz "
                     "-O3 -Werror all-warnings --never-heard-of-it a.cu");
  EXPECT_TRUE(Read.Macros.empty() && Read.Paths.empty() &&
              Read.Semantic.empty());
}

TEST_F(FlagsTest, ReadsLanguageStandardAndCompilers) {
  Flags Read =
      parse("CCACHE_DIR=c /bin/ccache /cuda/bin/nvcc --std c++20 -x cu "
            "-ccbin g++-12 -dc a.cpp");
  EXPECT_EQ(Read.Compiler, "/cuda/bin/nvcc");
  EXPECT_EQ(Read.HostCompiler, "g++-12");
  EXPECT_EQ(Read.Standard, "c++20");
  EXPECT_EQ(Read.Lang, Language::Cuda);
  EXPECT_TRUE(Read.IsNvcc && Read.RelocatableDeviceCode);
  EXPECT_FALSE(parse("nvcc -rdc=true -rdc false").RelocatableDeviceCode);
}

TEST_F(FlagsTest, ExpandsResponseFiles) {
  write("one.rsp", "\xEF\xBB\xBF-I\"my dir\"\r\n--options-file=two.rsp\r\n");
  write("two.rsp", "-Ib");
  EXPECT_EQ(paths("nvcc --options-file one.rsp -Ic"),
            (Words{"-I my dir", "-I b", "-I c"}));
  EXPECT_EQ(paths("clang++ @two.rsp"), Words{"-I b"});
}

TEST_F(FlagsTest, NamesAResponseFileThatIsMissingOrEndless) {
  write("loop.rsp", "@loop.rsp @loop.rsp");
  EXPECT_TRUE(
      llvm::StringRef(failure("gcc @loop.rsp")).contains("more than 256"));
  EXPECT_TRUE(
      llvm::StringRef(failure("nvcc -optf gone.rsp")).contains("gone.rsp"));
}

} // namespace
