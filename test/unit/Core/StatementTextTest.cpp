#include "Core/StatementText.h"
#include "llvm/ADT/STLExtras.h"
#include <gtest/gtest.h>

namespace cudafix {
namespace {

constexpr llvm::StringRef Body = "work();";

StatementText statementIn(llvm::StringRef File) {
  auto Begin = static_cast<unsigned>(File.find(Body));
  return {{"a.cu", Begin, static_cast<unsigned>(Begin + Body.size())}, File};
}

std::string edited(std::string File, std::vector<Edit> Edits) {
  llvm::sort(Edits);
  for (const auto &[Range, Text] : llvm::reverse(Edits))
    File.replace(Range.Begin, Range.End - Range.Begin, Text);
  return File;
}

std::string prepended(const std::string &File) {
  return edited(File, {statementIn(File).prepend({"first();"})});
}

std::string appended(const std::string &File) {
  return edited(File, {statementIn(File).append({"last();"})});
}

std::string enclosed(const std::string &File, const std::string &First) {
  BodyHead Head{static_cast<unsigned>(File.find("if")), File.find(')') + 1};
  return edited(File, statementIn(File).enclose(Head, First, {"last();"}));
}

TEST(StatementText, KeepsACommentWithItsStatement) {
  EXPECT_EQ(prepended("a();\n  // why\n  work();\n"),
            "a();\n  first();\n  // why\n  work();\n");
  EXPECT_EQ(prepended("  // heading\n\n  work();\n"),
            "  // heading\n\n  first();\n  work();\n");
  EXPECT_EQ(prepended("/* a\n// b */\nwork();\n"),
            "/* a\n// b */\nfirst();\nwork();\n");
}

TEST(StatementText, KeepsAPragmaWithItsStatement) {
  for (const std::string Above : {"#pragma unroll\n", "# pragma unroll\r\n\r\n",
                                  "#pragma omp task \\\n    shared(x)\n",
                                  "#ifdef _OPENMP\n#pragma omp task\n#endif\n"})
    EXPECT_EQ(prepended("a();\n" + Above + "work();\n"),
              "a();\nfirst();\n" + Above + "work();\n");
}

TEST(StatementText, DoesNotEnterAComment) {
  EXPECT_EQ(prepended("/*\n#pragma unroll */\nwork();\n"),
            "/*\n#pragma unroll */\nfirst();\nwork();\n");
}

TEST(StatementText, GoesAboveAGivenLead) {
  const std::string File = "a();\n  // why\nUNROLL\n  work();\n";
  EXPECT_EQ(edited(File, {statementIn(File).prepend({"first();"},
                                                    File.find("UNROLL"))}),
            "a();\n  first();\n  // why\nUNROLL\n  work();\n");
}

TEST(StatementText, StaysInItsOwnBranchOfAnIf) {
  EXPECT_EQ(prepended("#if A\nwork();\n#endif\n"),
            "#if A\nfirst();\nwork();\n#endif\n");
  EXPECT_EQ(prepended("#if A\na();\n#pragma unroll\n#endif\nwork();\n"),
            "#if A\na();\n#pragma unroll\n#endif\nfirst();\nwork();\n");
}

TEST(StatementText, AppendsBelowATrailingComment) {
  EXPECT_EQ(appended("\twork(); // why\r\n"),
            "\twork(); // why\n\tlast();\r\n");
  EXPECT_EQ(appended("work(); // a \\\n b\n"), "work(); last(); // a \\\n b\n");
  EXPECT_EQ(appended("{ work(); }"), "{ work(); last(); }");
}

TEST(StatementText, BracesABodyInItsOwnLayout) {
  EXPECT_EQ(enclosed("  if (a)\n    work(); // why\n", "first();"),
            "  if (a) {\n    first();\n    work(); // why\n    last();\n  }\n");
  EXPECT_EQ(enclosed("if (a) work();\n", "first();"),
            "if (a) { first(); work(); last(); }\n");
  EXPECT_EQ(enclosed("if (a) work();\n", "// why"),
            "if (a) {\n  // why\n  work();\n  last();\n}\n");
}

TEST(StatementText, RemovesALineThatItHasToItself) {
  for (const auto &[File, Left] :
       {std::pair("a();\r\n  work();\r\nb();", "a();\r\nb();"),
        {"  work(); // why\n", "   // why\n"}})
    EXPECT_EQ(edited(File, {statementIn(File).remove()}), Left);
}

} // namespace
} // namespace cudafix
