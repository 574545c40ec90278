#include "Frontend/Parse.h"
#include "../Scratch.h"
#include "Frontend/ParsedUnit.h"

using namespace cudafix;
using llvm::StringRef;

namespace {

using Words = std::vector<std::string>;

/// Host C++, which needs no toolkit. test/dialect has the CUDA.
class ParseTest : public ScratchTest {
protected:
  ParseResult parseMain(
      const ParseOptions &Options = {},
      llvm::function_ref<void(const ParsedUnit &)> Use =
          [](const ParsedUnit &) {}) {
    CompileCommand Command{
        .File = path("main.cpp"),
        .Directory = Root,
        .Lang = Language::Cxx,
        .ClangFlags = {"-isystem", path("system"), "-fopenmp=libomp"},
        .Macros = {"-DFLAG=2"}};
    return parse(Command, Files, Options, Use);
  }

  ParseOptions cached() const {
    return {.CacheFolder = Top + "/cache", .ExpectsReuse = true};
  }

  /// Whether the system header's variable came from a precompiled header.
  bool usesPreamble(const ParseOptions &Options) {
    bool Loaded = false;
    parseMain(Options, [&](const ParsedUnit &Unit) {
      Loaded = Unit.Context.getTranslationUnitDecl()
                   ->lookup(&Unit.Context.Idents.get("library"))
                   .front()
                   ->isFromASTFile();
    });
    return Loaded;
  }

  Snapshots Files;
};

TEST_F(ParseTest, ReadsRewrittenAndNewFilesFromTheSnapshots) {
  write("main.cpp", "not C++");
  write("sub/empty.h", "");
  Files.replace(path("main.cpp"), "#include \"sub/../new.h\"\nint b = a;");
  Files.replace(path("new.h"), "int a = FLAG;");
  ParseResult Result = parseMain();
  EXPECT_TRUE(Result.Errors.empty());
  EXPECT_EQ(Result.UserFiles, (Words{path("main.cpp"), path("new.h")}));
}

TEST_F(ParseTest, PlacesAnErrorAndWithholdsTheTree) {
  write("main.cpp", "int a = b;");
  ParseResult Result = parseMain({}, [](const ParsedUnit &) { FAIL(); });
  ASSERT_EQ(Result.Errors.size(), 1U);
  EXPECT_EQ(Result.Errors.front().Where, (Span{path("main.cpp"), 8, 8}));
}

TEST_F(ParseTest, OnlyAProofSeesAnErrorInsideTheStandardLibrary) {
  write("main.cpp", "#include <vector>\n"
                    "struct Cell { Cell(int); };\n"
                    "std::vector<Cell> cells(3);");
  for (ParseOptions Options : {ParseOptions(), cached()}) {
    EXPECT_TRUE(parseMain(Options).Errors.empty());
    Options.ProvesFix = true;
    EXPECT_FALSE(parseMain(Options).Errors.empty());
  }
}

TEST_F(ParseTest, ShowsTheSameWithAndWithoutAPreamble) {
  write("system/library", "#pragma once\n#define SYSTEM 1\nint library;");
  write("main.cpp", "#include <library>\nint first;\n#define LATE\n"
                    "#if !SYSTEM\nskipped\n#endif\n"
                    "void second() {\n#pragma omp barrier\n}");
  auto Check = [](const ParsedUnit &Unit) {
    ASSERT_EQ(Unit.UserDecls.size(), 2U);
    auto IsDefined = [&](StringRef Name, size_t Declaration) {
      return bool(Unit.Preprocessor.getMacroDefinitionAtLoc(
          Unit.Preprocessor.getIdentifierInfo(Name),
          Unit.UserDecls[Declaration]->getLocation()));
    };
    EXPECT_TRUE(IsDefined("SYSTEM", 0) && IsDefined("FLAG", 0));
    EXPECT_TRUE(!IsDefined("LATE", 0) && IsDefined("LATE", 1));
    EXPECT_EQ(Unit.SkippedRanges.size(), 1U);
    EXPECT_STREQ(
        Unit.UserDecls[1]->getBody()->child_begin()->getStmtClassName(),
        "OMPBarrierDirective");
  };
  ASSERT_TRUE(usesPreamble(cached()));
  ParseResult Plain = parseMain({}, Check), Warm = parseMain(cached(), Check);
  EXPECT_TRUE(Plain.Errors.empty() && Warm.Errors.empty());
  EXPECT_EQ(Plain.SystemFiles, Warm.SystemFiles);
}

TEST_F(ParseTest, SharesHeadersUnlessThatMakesADifference) {
  write("system/library",
        "#pragma once\n#include <part>\nint library;\n#ifdef WIDE\n#endif");
  write("system/part", "#pragma once\nint part(long), size;\n#define PART 1");
  write("system/other", "#pragma once\nint part(int), other();\n#define OTHER");
  write("main.cpp", "");
  SharedHeaders Shared{{"library", "other"}, {"-DFLAG=2"}};
  auto Shares = [&](const std::string &Before, const std::string &After = "") {
    Files.replace(path("main.cpp"), Before + "\n#include <library>\n" + After);
    return usesPreamble({.CacheFolder = Top + "/cache", .Shared = &Shared});
  };
  EXPECT_TRUE(Shares("int early;", "int late = part(1L) + PART;"));
  EXPECT_TRUE(Shares("#define size(x) x", "#define WIDE"));
  EXPECT_FALSE(Shares("#define WIDE"));
  EXPECT_FALSE(Shares("#define size length"));
  EXPECT_FALSE(Shares("#ifdef PART\n#endif"));
  EXPECT_FALSE(Shares("", "#if defined(OTHER)\n#endif"));
  EXPECT_FALSE(Shares("", "int late = part(1);"));
  EXPECT_FALSE(Shares("", "int other();"));
  EXPECT_FALSE(Shares("", "float other;"));
  EXPECT_FALSE(Shares("int part(char), early = part(1);"));
}

TEST_F(ParseTest, PrecompilesThroughTheProjectsHeadersUpToTheFirstCode) {
  write("system/library", "#pragma once\nint library;");
  write("own.h", "#ifndef OWN_H\n#define OWN_H\n#include <library>\n#endif");
  write("main.cpp", "// Comment\r\n#include \"own.h\"\r\n");
  EXPECT_TRUE(usesPreamble(cached()));
  Files.replace(path("main.cpp"), "int early;\n#include \"own.h\"\n");
  EXPECT_FALSE(usesPreamble(cached()));
}

TEST_F(ParseTest, PrecompilesUnderTheMacrosThatPrecedeAnInclude) {
  write("system/library", "#pragma once\nchar library[SIZE];");
  for (std::string Size : {"1", "2"}) {
    Files.replace(path("main.cpp"),
                  "#ifdef _WIN32\n#include <windows.h>\n#else\n"
                  "#define SIZE " +
                      Size +
                      "\n#endif\n#include <library>\n"
                      "static_assert(sizeof library == SIZE);");
    EXPECT_TRUE(usesPreamble(cached()));
  }
}

TEST_F(ParseTest, FallsBackFromAHeaderThatCannotBeReadTwice) {
  write("system/library", "int library = 1;");
  write("main.cpp", "#include <library>\n");
  EXPECT_TRUE(parseMain(cached()).Errors.empty());
}

} // namespace
