// A flat encoding of numbers and byte strings, for what cudafix stores or sends
// to itself. Unlike JSON, it carries source text in any encoding unchanged.
#ifndef CUDAFIX_CORE_BYTES_H
#define CUDAFIX_CORE_BYTES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
#include <string>

namespace cudafix {

class ByteWriter {
public:
  void number(std::uint64_t Value) {
    llvm::raw_string_ostream Out(Bytes);
    llvm::encodeULEB128(Value, Out);
  }
  void text(llvm::StringRef Value) {
    number(Value.size());
    Bytes += Value;
  }
  void texts(const auto &Values) {
    number(Values.size());
    for (const auto &Value : Values)
      text(Value);
  }

  std::string Bytes;
};

/// Past the first flaw, every read gives zero or empty text.
class ByteReader {
public:
  explicit ByteReader(llvm::StringRef Bytes) : Rest(Bytes) {}

  std::uint64_t number() {
    unsigned Length = 0;
    const char *Flaw = nullptr;
    std::uint64_t Value = llvm::decodeULEB128(Rest.bytes_begin(), &Length,
                                              Rest.bytes_end(), &Flaw);
    if (Flaw)
      return fail();
    Rest = Rest.drop_front(Length);
    return Value;
  }
  /// The length of a list, which cannot exceed the bytes that remain.
  size_t count() {
    std::uint64_t Value = number();
    return Value <= Rest.size() ? Value : fail();
  }
  llvm::StringRef text() {
    size_t Length = count();
    llvm::StringRef Value = Rest.take_front(Length);
    Rest = Rest.drop_front(Length);
    return Value;
  }
  std::vector<std::string> texts() {
    std::vector<std::string> Values(count());
    for (std::string &Value : Values)
      Value = text();
    return Values;
  }
  /// Everything was read, and nothing was missing.
  bool isWhole() const { return !Failed && Rest.empty(); }

private:
  size_t fail() {
    Failed = true;
    Rest = "";
    return 0;
  }

  llvm::StringRef Rest;
  bool Failed = false;
};

} // namespace cudafix

#endif
