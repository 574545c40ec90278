#include "Patch/UndoRecord.h"
#include <gtest/gtest.h>

using namespace cudafix;
using namespace std::string_literals;

namespace {

/// As users have it on disk. A change that needs it edited needs a new version.
std::string recordOfVersion(char Version) {
  return "cudafix undo record\n"s + Version + "\2/p\1\4/p/b\2" +
         "\7/p/a.cu\5\1\3old\1\3new" + "\6/p/c.h\6\0\0"s;
}

TEST(UndoRecord, ReadsVersionOne) {
  const std::string Bytes = recordOfVersion(1);
  UndoRecord Record = cantFail(UndoRecord::decode(Bytes));
  EXPECT_EQ(Record.Root, "/p");
  EXPECT_EQ(Record.Aliases, std::vector<std::string>{"/p/b"});
  ASSERT_EQ(Record.Files.size(), 2U);
  EXPECT_EQ(Record.Files[0].Path, "/p/a.cu");
  EXPECT_EQ(Record.Files[0].NewDigest, 5U);
  EXPECT_EQ(Record.Files[0].Old, "old");
  EXPECT_EQ(Record.Files[0].NewInFlight, "new");
  EXPECT_EQ(Record.Files[1].Path, "/p/c.h");
  EXPECT_EQ(Record.Files[1].Old, std::nullopt);
}

TEST(UndoRecord, RefusesALaterVersion) {
  EXPECT_EQ(toString(UndoRecord::decode(recordOfVersion(2)).takeError()),
            "the undo record is from another version of cudafix");
}

} // namespace
