#include "Core/Cache.h"
#include "../Scratch.h"

using namespace cudafix;
namespace fs = std::filesystem;

namespace {

class CacheTest : public ScratchTest {
protected:
  std::vector<fs::path> entries() const {
    std::vector<fs::path> Paths;
    for (const auto &Entry : fs::directory_iterator(path("entries")))
      if (Entry.file_size() > 0)
        Paths.push_back(Entry);
    return Paths;
  }
};

TEST_F(CacheTest, GivesBackWhatWasStoredUnderTheKey) {
  std::string Bytes("a\0b", 3);
  ASSERT_TRUE(Cache(Root).store("key", Bytes));
  EXPECT_EQ(Cache(Root).load("key").value().Bytes, Bytes);
  EXPECT_FALSE(Cache(Root).load("other"));
  EXPECT_FALSE(Cache("").store("key", Bytes));
}

TEST_F(CacheTest, MissesATruncatedOrAlteredEntry) {
  Cache Store(Root);
  for (size_t Size : {3, 100}) {
    Store.store("key", std::string(200, 'x'));
    fs::resize_file(entries().front(), Size);
    EXPECT_FALSE(Store.load("key"));
  }
  Store.store("key", "text");
  std::fstream(entries().front()) << "n";
  EXPECT_FALSE(Store.load("key"));
}

TEST_F(CacheTest, IsPrivateAndTrustsNoFolderThatOthersCanWrite) {
  Cache(Root).store("key", "text");
  EXPECT_EQ(fs::status(path("entries")).permissions(), fs::perms::owner_all);
  fs::permissions(path("entries"), fs::perms::all);
  EXPECT_FALSE(Cache(Root).load("key"));
}

TEST_F(CacheTest, StaysWithinItsCap) {
  Cache Store(Root, /*MaxBytes=*/10'000);
  for (int Key = 0; Key < 20; ++Key)
    Store.store(std::to_string(Key), std::string(2000, 'x'));
  EXPECT_EQ(entries().size(), 4U);
}

TEST_F(CacheTest, KeepsALoadedEntryWholeWhenCleared) {
  std::string Large(1 << 20, 'x');
  Cache(Root).store("key", Large);
  write("notes.txt", "not an entry");
  std::optional<CacheEntry> Loaded = Cache(Root).load("key");
  ASSERT_FALSE(clearCache(Root));
  EXPECT_EQ(Loaded.value().Bytes, Large);
  EXPECT_FALSE(Cache(Root).load("key"));
  EXPECT_EQ(read("notes.txt"), "not an entry");
}

} // namespace
