// A graph as text, one instruction a line.
#include "IR/Graph.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace cudafix::ir {
namespace {

constexpr const char *OperatorNames[] = {
    "=",  "+", "-",  "*",  "/",  "%",  "<<", ">>", "&", "|", "^", "<",
    "<=", ">", ">=", "==", "!=", "&&", "||", ",",  "-", "!", "~"};

template <class T> void printOperand(llvm::raw_ostream &Out, const T &Operand) {
  if constexpr (std::is_pointer_v<T>)
    Out << (Operand ? Operand->Name : "-");
  else if constexpr (std::is_same_v<T, Operator>)
    Out << OperatorNames[static_cast<size_t>(Operand)];
  else
    Out << (std::is_same_v<T, Register>  ? "%"
            : std::is_same_v<T, BlockId> ? "b"
                                         : "")
        << static_cast<int64_t>(Operand);
}

void printWhole(llvm::raw_ostream &Out, const auto &Whole) {
  Out << std::visit([](const auto &Held) { return Held.Name; }, Whole);
  forEachOperand(
      Whole, [&](const auto &Operand) { printOperand(Out << ' ', Operand); });
}

} // namespace

std::string print(const Graph &Code) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  for (auto [Index, Part] : llvm::enumerate(Code.Blocks)) {
    Out << 'b' << Index << ':';
    if (const Loop *Repeated = Code.loopAt(Index))
      Out << " loop to b" << Repeated->End - 1;
    Out << '\n';
    for (uint32_t At = Part.Begin; At < Part.End; ++At) {
      const Instruction &Step = Code.Instructions[At];
      Out << "  %" << At << " = ";
      printWhole(Out, Step.Does);
      if (Step.At->Ty->Kind != TypeKind::Void)
        Out << " : " << Step.At->Ty->Name << (Step.At->IsAddress ? " &" : "");
      Out << '\n';
    }
    Out << "  ";
    printWhole(Out, Part.Leaves);
    Out << '\n';
  }
  return Text;
}

} // namespace cudafix::ir
