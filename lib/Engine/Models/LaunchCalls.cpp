// The functions that start a kernel without <<< >>>.

#include "Analysis/Origin.h"
#include "Cuda/CallKinds.h"
#include "Engine/Interpreter.h"

namespace cudafix {

/// Slots is an array with the address of each argument.
bool Interpreter::unpackArguments(Launch &Described, const Value *Slots) {
  if (!Described.Kernel || !Slots)
    return false;
  for (auto [Index, Parameter] :
       llvm::enumerate(Described.Kernel->Parameters)) {
    const Value *Slot = addressTaken(
        Store.read(*field(Slots, Index * PointerType.Size, PointerType.Size),
                   &PointerType));
    if (!Slot || Slot->Expr->Ty->Size != Parameter->Ty->Size)
      return false;
    Node &Read = readOf(*Slot->Expr);
    // The text is the operand of an &, where no other expression can stand.
    Read.Editable = false;
    Value Passed = *load(Read, Slot, Read.Ty);
    Passed.In = Slot->In;
    Described.Arguments.push_back(Store.keep(Passed));
  }
  return true;
}

/// The kernel gets copies, so the variables themselves keep their values.
void Interpreter::exposeArguments(const Value &Slots) {
  std::vector<Cell> Cells =
      Slots.Target ? Store.cells(*Slots.Target) : std::vector<Cell>();
  if (Cells.empty() ||
      Slots.Target->Size != Poly(Cells.size() * PointerType.Size))
    return expose(&Slots, false, DeepestExposure);
  for (const Cell &Each : Cells)
    expose(Each.Held, false, DeepestExposure, nullptr, /*Keeps=*/false);
}

const Value *Interpreter::launchByCall(const Node &Expr, const Function &Callee,
                                       Values Given) {
  llvm::StringRef Name = Callee.Name.split('_').first;
  if (Name == "cudaGetFuncBySymbol" && Given.size() == 2) {
    store(Expr, Given[0], &PointerType, Given[1]);
    return unknown(Expr, {isRepeated()});
  }
  if (looksUpKernel(Name) && Given.size() == 3 && Given[2]->Callee &&
      Given[2]->Callee->Runs == Side::Kernel && Given[2]->Callee->Body) {
    store(Expr, Given[0], &PointerType, Given[2]);
    LoadedKernels.insert(Given[2]->Callee);
    return status(Expr);
  }
  Launch Described{.SynchronisesThreads = Name.contains("Cooperative")};
  const Value *Slots = nullptr;
  auto MemberOf = [&](size_t Index, llvm::ArrayRef<llvm::StringRef> Names) {
    const Type *Record = Expr.child(Index + 1)->Ty->Element;
    return Record ? member(Given[Index], Record, Names) : nullptr;
  };
  auto Configure = [&](size_t Index, llvm::StringRef Shared,
                       llvm::ArrayRef<llvm::StringRef> Within = {}) {
    auto Member = [&](llvm::StringRef Field) {
      std::vector<llvm::StringRef> Names = Within;
      Names.push_back(Field);
      return MemberOf(Index, Names);
    };
    Described.GridArgument = Member("gridDim");
    Described.BlockArgument = Member("blockDim");
    Described.SharedBytes = Member(Shared);
    Described.Stream = Member("stream");
    Slots = Member("kernelParams");
    const Value *Kernel = Member("func");
    Described.Kernel = (Kernel ? Kernel : Given[1])->Callee;
  };
  auto Dimensions = [&](size_t First) {
    const Value *Whole =
        Store.pointerTo(create(ObjectKind::Temporary, &Expr, nullptr));
    for (int64_t Axis = 0; Axis < 3; ++Axis)
      Store.write(field(Whole, Axis * DimensionType.Size, DimensionType.Size),
                  &DimensionType, Given[First + Axis]);
    return Whole;
  };

  if ((Name == "cudaLaunchKernel" || Name == "cudaLaunchCooperativeKernel") &&
      Given.size() == 6) {
    Described.Kernel = Given[0]->Callee;
    Described.GridText = Expr.child(2);
    Described.BlockText = Expr.child(3);
    Described.SharedText = Expr.child(5);
    Described.StreamText = Expr.child(6);
    Described.GridArgument = Given[1];
    Described.BlockArgument = Given[2];
    Slots = Given[3];
    Described.SharedBytes = Given[4];
    Described.Stream = Given[5];
  } else if (Name == "cudaLaunchKernelExC" && Given.size() == 3) {
    Configure(0, "dynamicSmemBytes");
    Slots = Given[2];
  } else if (Name == "cudaLaunchKernelEx" && Given.size() >= 2) {
    Configure(0, "dynamicSmemBytes");
    for (size_t Index = 2; Index < Given.size(); ++Index) {
      const Node &Written = *Expr.child(Index + 1);
      Described.Arguments.push_back(
          Written.Ty->Kind == TypeKind::Array
              ? Given[Index]
              : load(readOf(Written), Given[Index], Written.Ty));
    }
  } else if (Name == "cudaGraphAddKernelNode" && Given.size() == 5) {
    Configure(4, "sharedMemBytes");
    Described.Deferred = true;
    expose(Given[0], true, 0);
  } else if (Name == "cudaGraphAddNode" && Given.size() >= 5) {
    // Type 0 is a kernel, whose parameters lie in an unnamed union.
    const Value *Kind = MemberOf(Given.size() - 1, {"type"});
    if (!Kind || Kind->Number != 0)
      return nullptr;
    Configure(Given.size() - 1, "sharedMemBytes", {"", "kernel"});
    Described.Deferred = true;
    expose(Given[0], true, 0);
  } else if ((Name == "cuLaunchKernel" ||
              Name == "cuLaunchCooperativeKernel") &&
             Given.size() >= 10) {
    Described.Kernel = Given[0]->Callee;
    Described.GridArgument = Dimensions(1);
    Described.BlockArgument = Dimensions(4);
    Described.SharedBytes = Given[7];
    Described.Stream = Given[8];
    Slots = Given[9];
  }
  if (!Described.GridArgument || !Described.BlockArgument ||
      !Described.SharedBytes)
    return nullptr;
  // The module may have been built with other macros than were guessed.
  Described.PartlyHidden = LoadedKernels.contains(Described.Kernel);
  if (!Described.Stream)
    Described.Stream = Store.null();
  if (!Described.GridText) {
    // No one argument is the grid or the block, so none can be rewritten.
    Node &StandIn = Run.Reads.emplace_back(Expr);
    StandIn.Editable = false;
    Described.GridText = Described.BlockText = Described.SharedText =
        Described.StreamText = &StandIn;
  }
  if (Slots && !unpackArguments(Described, Slots)) {
    Described.Arguments.clear();
    exposeArguments(*Slots);
  }
  return runKernel(Expr, std::move(Described));
}

} // namespace cudafix
