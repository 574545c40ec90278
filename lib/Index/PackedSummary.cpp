#include "Index/PackedSummary.h"
#include "Core/Bytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

namespace zlib = llvm::compression::zlib;

namespace cudafix {
namespace {

/// Its strings point into Whole.
UnitSummary interfaceOf(const UnitSummary &Whole) {
  auto Code = std::make_shared<CodeStore>();
  const Node &EmptyBody = Code->Nodes.emplace_back();
  for (const Function &Each : Whole.Code->Functions) {
    if (Each.Key.empty() || (Each.Library && !Each.Body))
      continue;
    Function &Copy = Code->Functions.emplace_back(Each);
    Copy.Owner = Copy.Result = nullptr;
    Copy.Parameters.clear();
    Copy.Prototypes.clear();
    Copy.Overrides.clear();
    Copy.VirtualMethods.clear();
    Copy.Code = nullptr;
    Copy.Body = Each.Body ? &EmptyBody : nullptr;
  }
  UnitSummary Interface = Whole;
  Interface.Code = std::move(Code);
  return Interface;
}

} // namespace

std::string PackedSummary::pack(const UnitSummary &Whole) {
  std::string Plain = serialise(Whole);
  llvm::SmallVector<uint8_t, 0> Compressed;
  zlib::compress(llvm::arrayRefFromStringRef(Plain), Compressed,
                 zlib::BestSpeedCompression);
  ByteWriter Out;
  Out.text(serialise(interfaceOf(Whole)));
  Out.number(Plain.size());
  Out.text(llvm::toStringRef(Compressed));
  return std::move(Out.Bytes);
}

std::optional<PackedSummary> PackedSummary::read(llvm::StringRef Bytes) {
  ByteReader In(Bytes);
  std::optional<UnitSummary> Interface = deserialise(In.text());
  PackedSummary Packed;
  Packed.WholeSize = In.number();
  Packed.Compressed = In.text();
  if (!Interface || !In.isWhole())
    return std::nullopt;
  Packed.Interface = std::move(*Interface);
  return Packed;
}

std::optional<UnitSummary> PackedSummary::unpack() const {
  llvm::SmallVector<uint8_t, 0> Plain;
  if (errorToBool(zlib::decompress(llvm::arrayRefFromStringRef(Compressed),
                                   Plain, WholeSize)))
    return std::nullopt;
  return deserialise(llvm::toStringRef(Plain));
}

} // namespace cudafix
