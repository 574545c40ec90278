#include "Patch/Placement.h"
#include <gtest/gtest.h>

using namespace cudafix;

namespace {

/// Each "USE" in Text needs Wanted.
std::string place(std::string Text, Prologue Wanted = {{"<vector>"}, {}}) {
  std::vector<unsigned> Uses;
  for (size_t At = Text.find("USE;"); At != std::string::npos;
       At = Text.find("USE;", At + 1))
    Uses.push_back(At);
  auto [Offset, New] =
      placePrologue(Text, scanDirectives(Text), Uses, std::move(Wanted));
  return Text.insert(Offset, matchLineEndings(New, Text, Offset));
}

TEST(Placement, JoinsTheLibraryIncludesAboveTheProjectsMacros) {
  EXPECT_EQ(place("#include <a>\n#define max 1\n#include \"b\"\nUSE;"),
            "#include <a>\n#include <vector>\n#define max 1\n"
            "#include \"b\"\nUSE;");
}

TEST(Placement, PutsCodeAfterAllLeadingIncludes) {
  EXPECT_EQ(place("#include <a>\n#include \"b\"\nUSE;", {{"<a>"}, {"code\n"}}),
            "#include <a>\n#include \"b\"\n\ncode\n\nUSE;");
}

TEST(Placement, StaysAboveTheFirstCode) {
  EXPECT_EQ(place("#include <a>\nUSE;\n#include <vector>\n"),
            "#include <a>\n#include <vector>\nUSE;\n#include <vector>\n");
}

TEST(Placement, DoesNotDoubleAnInclude) {
  std::string Text = "int a;\n# include <vector> // why\nUSE;";
  EXPECT_EQ(place(Text), Text);
}

TEST(Placement, IsNotFooledByInactiveIncludes) {
  for (std::string Fake :
       {"#ifdef A\n#include <vector>\n#endif\n", "/*\n#include <vector>\n*/\n",
        "// \\\n#include <vector>\n",
        "auto s = R\"(\n#include <vector>\n)\";\n"})
    EXPECT_EQ(place("#include <a>\n" + Fake + "USE;"),
              "#include <a>\n#include <vector>\n" + Fake + "USE;");
}

TEST(Placement, GoesInsideAnIncludeGuard) {
  EXPECT_EQ(place("#ifndef A_H\n#define A_H\n\nUSE;\n#endif\n"),
            "#ifndef A_H\n#define A_H\n\n#include <vector>\n\nUSE;\n#endif\n");
  EXPECT_EQ(place("#pragma once\nUSE;"),
            "#pragma once\n\n#include <vector>\n\nUSE;");
}

TEST(Placement, GoesBelowFeatureMacros) {
  EXPECT_EQ(place("#define _GNU_SOURCE\n\nUSE;"),
            "#define _GNU_SOURCE\n\n#include <vector>\n\nUSE;");
  EXPECT_EQ(place("#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n\nUSE;"),
            "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n\n"
            "#include <vector>\n\nUSE;");
}

TEST(Placement, StaysOutOfExternC) {
  std::string Block = "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                      "#include <b>\nUSE;";
  EXPECT_EQ(place("#include <a>\n" + Block),
            "#include <a>\n#include <vector>\n" + Block);
}

TEST(Placement, SharesAConditionThatEveryUseIsUnder) {
  std::string Head = "#include <a>\n#ifdef GPU\n#include <b>\n";
  std::string Tail = "#endif\nint a;\n#ifdef GPU\nUSE;\n#endif\n";
  EXPECT_EQ(place(Head + Tail), Head + "#include <vector>\n" + Tail);
  EXPECT_TRUE(place(Head + Tail + "USE;")
                  .starts_with("#include <a>\n#include <vector>\n#ifdef"));
}

TEST(Placement, GoesBelowALicenceButAboveADeclarationsComment) {
  EXPECT_EQ(place("/* licence */\n\n// about\nUSE;"),
            "/* licence */\n\n#include <vector>\n\n// about\nUSE;");
}

TEST(Placement, KeepsTheByteOrderMarkFirstAndUsesCrlf) {
  EXPECT_EQ(place("\xEF\xBB\xBFUSE;\r\n"),
            "\xEF\xBB\xBF#include <vector>\r\n\r\nUSE;\r\n");
}

} // namespace
