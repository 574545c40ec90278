// A summary as bytes, for the cache. One list of fields serves both ways.
#include "Index/Summary.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

namespace cudafix {
namespace {

template <class Archive> void fields(Archive &Each, Place &Item) {
  Each(Item.File, Item.Begin, Item.End);
}
template <class Archive> void fields(Archive &Each, Prototype &Item) {
  Each(Item.Parameters, Item.Names);
}
template <class Archive> void fields(Archive &Each, Type &Item) {
  Each(Item.Kind, Item.Model, Item.Signed, Item.Const, Item.Volatile,
       Item.CustomAllocator, Item.Reference, Item.Size, Item.Name,
       Item.Spelling, Item.Element, Item.Fields, Item.Destructor, Item.Deleter);
}
template <class Archive> void fields(Archive &Each, Variable &Item) {
  Each(Item.Name, Item.Key, Item.Ty, Item.Kind, Item.Defined, Item.HasAttribute,
       Item.Offset, Item.Where, Item.TypeText, Item.Initial, Item.Initialiser);
}
template <class Archive> void fields(Archive &Each, Function &Item) {
  Each(Item.Name, Item.Key, Item.Runs, Item.Library, Item.Namespace,
       Item.NoReturn, Item.Virtual, Item.Pure, Item.Instantiated,
       Item.HidesDeviceCode, Item.HidesHostCode, Item.LoadedByName, Item.Owner,
       Item.Result, Item.Parameters, Item.Prototypes, Item.Where, Item.Body,
       Item.Code, Item.Overrides, Item.VirtualMethods, Item.MaxThreads);
}
template <class Archive> void fields(Archive &Each, Node &Item) {
  Each(Item.Kind, Item.Op, Item.Editable, Item.InMacroArgument, Item.Implicit,
       Item.IsAddress, Item.Form, Item.CustomAllocator, Item.Annotated,
       Item.Number, Item.Where, Item.Ty, Item.Subject, Item.Var, Item.Callee,
       Item.Parent, Item.Children);
}

template <class Archive> void fields(Archive &Each, ir::Instruction &Item) {
  Each(Item.At, Item.Does);
}
template <class Archive> void fields(Archive &Each, ir::Block &Item) {
  Each(Item.Begin, Item.End, Item.Leaves, Item.Origin);
}
template <class Archive> void fields(Archive &Each, ir::Loop &Item) {
  Each(Item.Begin, Item.End, Item.Origin, Item.Assigned);
}
template <class Archive> void fields(Archive &Each, ir::Graph &Item) {
  Each(Item.Instructions, Item.Blocks, Item.Loops);
}

template <class T>
concept Composite = llvm::is_one_of<T, Place, Prototype, ir::Instruction,
                                    ir::Block, ir::Loop>::value;

void forEachTable(CodeStore &Code, auto Use) {
  Use(Code.Types);
  Use(Code.Variables);
  Use(Code.Functions);
  Use(Code.Nodes);
  Use(Code.Graphs);
}

template <class T>
concept Numeric = std::is_integral_v<T> || std::is_enum_v<T>;

class Writer {
public:
  explicit Writer(llvm::raw_ostream &Out) : Out(Out) {}

  void operator()(auto &&...Items) { (write(Items), ...); }

  void write(CodeStore &Code) {
    forEachTable(Code, [&](auto &Table) {
      write(Table.size());
      for (auto [Index, Item] : llvm::enumerate(Table))
        Numbers[&Item] = Index + 1;
    });
    forEachTable(Code, [&](auto &Table) {
      for (auto &Item : Table)
        fields(*this, Item);
    });
  }

private:
  void write(Numeric auto Number) {
    llvm::encodeSLEB128(static_cast<int64_t>(Number), Out);
  }
  template <class T> void write(const T *Item) { write(Numbers.lookup(Item)); }
  void write(Composite auto &Item) { fields(*this, Item); }
  void write(ir::OptionalRegister Item) {
    write(Item ? static_cast<int64_t>(*Item) : -1);
  }
  template <class... Kinds> void write(std::variant<Kinds...> &Item) {
    write(Item.index());
    std::visit([&](auto &Held) { std::apply(*this, Held.operands()); }, Item);
  }
  void write(llvm::StringRef Text) {
    auto [Entry, IsNew] = Strings.try_emplace(Text, Strings.size());
    write(Entry->second);
    if (IsNew)
      Out << Text << '\0';
  }
  template <class T> void write(std::vector<T> &Items) {
    write(Items.size());
    for (T &Item : Items)
      write(Item);
  }

  llvm::raw_ostream &Out;
  llvm::DenseMap<const void *, size_t> Numbers;
  llvm::StringMap<size_t> Strings;
};

class Reader {
public:
  Reader(llvm::StringRef Bytes, CodeStore &Code)
      : Data(Bytes, true, 8), Code(Code) {}

  void operator()(auto &...Items) { (read(Items), ...); }

  /// Reads the store, and says whether all the bytes were sound.
  bool finish() {
    forEachTable(Code, [&](auto &Table) { Table.resize(below(Data.size())); });
    forEachTable(Code, [&](auto &Table) {
      for (auto &Item : Table)
        fields(*this, Item);
    });
    return !llvm::errorToBool(Cursor.takeError()) && Sound &&
           Data.eof(Cursor) &&
           llvm::all_of(Code.Graphs, [](const ir::Graph &Each) {
             return ir::verify(Each).empty();
           });
  }

private:
  size_t below(size_t Limit) {
    auto Number = static_cast<size_t>(Data.getSLEB128(Cursor));
    Sound &= Number < Limit;
    return Sound ? Number : 0;
  }
  template <class T> const T *itemOf(const std::deque<T> &Table) {
    size_t Number = below(Table.size() + 1);
    return Number ? &Table[Number - 1] : nullptr;
  }
  template <Numeric T> void read(T &Number) {
    Number = static_cast<T>(Data.getSLEB128(Cursor));
  }
  void read(const Type *&Item) { Item = itemOf(Code.Types); }
  void read(const Variable *&Item) { Item = itemOf(Code.Variables); }
  void read(const Function *&Item) { Item = itemOf(Code.Functions); }
  void read(const Node *&Item) { Item = itemOf(Code.Nodes); }
  void read(const ir::Graph *&Item) { Item = itemOf(Code.Graphs); }
  void read(Composite auto &Item) { fields(*this, Item); }
  void read(ir::OptionalRegister &Item) {
    if (int64_t Number = Data.getSLEB128(Cursor); Number >= 0)
      Item = static_cast<ir::Register>(Number);
  }
  template <class... Kinds> void read(std::variant<Kinds...> &Item) {
    static const std::variant<Kinds...> Blanks[] = {Kinds()...};
    Item = Blanks[below(sizeof...(Kinds))];
    std::visit([&](auto &Held) { std::apply(*this, Held.operands()); }, Item);
  }
  void read(llvm::StringRef &Text) {
    size_t Number = below(Strings.size() + 1);
    if (Number == Strings.size())
      Strings.push_back(Code.keep(Data.getCStrRef(Cursor)));
    Text = Strings[Number];
  }
  template <class T> void read(std::vector<T> &Items) {
    Items.resize(below(Data.size()));
    for (T &Item : Items)
      read(Item);
  }

  llvm::DataExtractor Data;
  llvm::DataExtractor::Cursor Cursor{0};
  CodeStore &Code;
  std::vector<llvm::StringRef> Strings;
  bool Sound = true;
};

} // namespace

std::string serialise(const UnitSummary &Summary) {
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  Writer Archive(Out);
  // The field lists are shared with Reader; Writer changes nothing.
  Archive(llvm::StringRef(Summary.File), llvm::StringRef(Summary.Target),
          Summary.IsC, const_cast<CodeStore &>(*Summary.Code));
  return Bytes;
}

std::optional<UnitSummary> deserialise(llvm::StringRef Bytes) {
  auto Code = std::make_shared<CodeStore>();
  Reader Archive(Bytes, *Code);
  llvm::StringRef File, Target;
  bool IsC = false;
  Archive(File, Target, IsC);
  if (!Archive.finish())
    return std::nullopt;
  return UnitSummary{File.str(), Target.str(), IsC, std::move(Code)};
}

} // namespace cudafix
