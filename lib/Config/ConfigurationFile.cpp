#include "Config/ConfigurationFile.h"
#include "Config/Keys.h"
#include "Config/Values.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace yaml = llvm::yaml;
using llvm::StringRef;

namespace cudafix {
namespace {

constexpr llvm::StringLiteral FormatVersion = "1";

class Reader {
public:
  Reader(StringRef Text, StringRef Path, llvm::ArrayRef<std::string> Rules)
      : Text(llvm::json::fixUTF8(Text)), Path(Path), Rules(Rules),
        Stream(this->Text, Buffers) {
    Buffers.setDiagHandler(
        [](const llvm::SMDiagnostic &Problem, void *Self) {
          static_cast<Reader *>(Self)->remember(Problem);
        },
        this);
  }

  llvm::Expected<Configuration> read() {
    for (yaml::Document &Each : Stream)
      readSection(Each.getRoot(), generalKeys(), {"version", "verify"});
    if (!FirstError.empty())
      return llvm::createStringError(FirstError);
    return Result;
  }

private:
  struct Entry {
    yaml::Node *Name = nullptr;
    std::vector<std::string> Values;
  };

  void remember(const llvm::SMDiagnostic &Problem) {
    if (FirstError.empty())
      FirstError =
          llvm::formatv("{0}:{1}:{2}: {3}", Path, Problem.getLineNo(),
                        Problem.getColumnNo() + 1, Problem.getMessage());
  }

  std::string readScalar(yaml::Node *Node) {
    llvm::SmallString<64> Storage;
    if (auto *Plain = llvm::dyn_cast_if_present<yaml::ScalarNode>(Node))
      return Plain->getValue(Storage).str();
    if (auto *Block = llvm::dyn_cast_if_present<yaml::BlockScalarNode>(Node))
      return Block->getValue().str();
    Stream.printError(Node, "expected text; quote what starts with '*' or "
                            "holds ': '");
    return "";
  }

  std::vector<std::string> readValues(yaml::Node *Node) {
    if (llvm::isa_and_present<yaml::NullNode>(Node))
      return {};
    auto *List = llvm::dyn_cast_if_present<yaml::SequenceNode>(Node);
    if (!List)
      return {readScalar(Node)};
    std::vector<std::string> Values;
    for (yaml::Node &Item : *List)
      Values.push_back(readScalar(&Item));
    return Values;
  }

  void checkVersion(yaml::Node *Node) {
    std::string Version = readScalar(Node);
    if (Version == FormatVersion)
      return;
    // Another version explains whatever was not understood above it.
    if (!Version.empty())
      FirstError.clear();
    Stream.printError(Node, "this cudafix reads version " + FormatVersion +
                                ", not version " + Version);
  }

  void rejectName(yaml::Node *Node, const std::string &Name,
                  llvm::Error Unknown) {
    std::string Message = toString(std::move(Unknown));
    if (llvm::any_of(verifyKeys(),
                     [&](const Key &Each) { return Each.Name == Name; }))
      Message = "'" + Name + "' belongs under 'verify:'";
    Stream.printError(Node, Message);
  }

  /// Known starts as the names that are allowed besides Keys.
  void readSection(yaml::Node *Node, llvm::ArrayRef<Key> Keys,
                   std::vector<std::string> Known) {
    if (llvm::isa_and_present<yaml::NullNode>(Node))
      return;
    auto *Mapping = llvm::dyn_cast_if_present<yaml::MappingNode>(Node);
    if (!Mapping) {
      Stream.printError(Node, "expected lines of the form 'key: value'");
      return;
    }
    for (const Key &Each : Keys)
      Known.push_back(Each.Name);
    std::map<std::string, Entry> Entries;
    for (yaml::KeyValueNode &Pair : *Mapping) {
      std::string Name = readScalar(Pair.getKey());
      if (auto Found = findName("key", Name, Known); !Found)
        rejectName(Pair.getKey(), Name, Found.takeError());
      else if (!Entries.try_emplace(Name, Entry{Pair.getKey(), {}}).second)
        Stream.printError(Pair.getKey(), "'" + Name + "' is given twice");
      else if (Name == "version")
        checkVersion(Pair.getValue());
      else if (Name == "verify")
        readSection(Pair.getValue(), verifyKeys(), {});
      else
        Entries[Name].Values = readValues(Pair.getValue());
    }
    for (const Key &Each : Keys)
      if (auto Found = Entries.find(Each.Name); Found != Entries.end())
        apply(Each, Found->second);
  }

  void apply(const Key &Setting, const Entry &Found) {
    Given From{Found.Values, llvm::sys::path::parent_path(Path), Rules};
    if (llvm::Error Problem = Setting.apply(From, Result))
      Stream.printError(Found.Name,
                        Setting.Name + ": " + toString(std::move(Problem)));
  }

  /// YAML must be Unicode, and a comment may not be.
  std::string Text;
  StringRef Path;
  llvm::ArrayRef<std::string> Rules;
  llvm::SourceMgr Buffers;
  yaml::Stream Stream;
  Configuration Result;
  std::string FirstError;
};

} // namespace

llvm::Expected<Configuration>
parseConfiguration(StringRef Text, StringRef Path,
                   llvm::ArrayRef<std::string> Rules) {
  return Reader(Text, Path, Rules).read();
}

} // namespace cudafix
