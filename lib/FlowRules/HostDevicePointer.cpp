#include "Analysis/Origin.h"
#include "FlowRules/FlowRule.h"

namespace cudafix {
namespace {

constexpr RuleInfo Info{
    "host-device-pointer",
    "A kernel dereferences a host pointer, or the host a device pointer",
    R"(Memory from `cudaMalloc` cannot be read on the host, and ordinary host memory
cannot be read by a kernel. The first crashes; the second is an illegal address.
A member of a struct that lives on the device is device memory too.

Managed, pinned and registered memory suit both sides. A file that asks whether
the device has pageable memory access is taken to rely on it.)",
    "There is no fix: the repair may be a copy, managed memory, or another "
    "pointer.",
    "cudaMalloc(&list, sizeof(List));\ncudaMalloc(&list->items, bytes);\n",
    "cudaMallocManaged(&list, sizeof(List));\ncudaMalloc(&list->items, "
    "bytes);\n"};

void report(const Node &At, const Object &Buffer, std::string Message,
            FlowContext &Context, const Node *Dereference = nullptr) {
  Finding &Found = Context.report(Info, At, std::move(Message));
  Found.Notes.push_back({Buffer.origin(), "the memory comes from here"});
  if (Dereference)
    Found.Notes.push_back(
        note(*Dereference, "the kernel dereferences it here"));
  Found.Declined =
      "the repair may be a copy, managed memory, or another pointer";
}

void checkDeviceBuffer(const Object &Buffer, FlowContext &Context) {
  if (Buffer.Ty && Buffer.Ty->Const)
    return;
  for (const Access *Each : Buffer.Accesses)
    if (!Each->In->OnDevice && Each->In->Callee->Runs != Side::Both)
      return report(Each->Address->Expr ? *Each->Address->Expr : *Each->Expr,
                    Buffer, "the host dereferences device memory", Context);
  for (const ApiCall *Each : Buffer.Calls)
    if (!Each->In->OnDevice && !Each->Entry->isCuda())
      return report(*Each->Expr, Buffer,
                    "'" + Each->Entry->Name.str() + "' is given device memory",
                    Context);
}

/// Unseen code that got the buffer before the launch may have registered it.
bool mayBeRegistered(const Object &Buffer, const Launch &Started,
                     const Trace &Run) {
  return Buffer.Exposed && *Buffer.Exposed < Started.Order &&
         llvm::any_of(
             Run.HiddenCalls,
             [&](const Moment &Call) {
               return Call.Order == *Buffer.Exposed + 1;
             });
}

void checkHostBuffer(const Object &Buffer, FlowContext &Context) {
  const Launch *Reported = nullptr;
  for (const Access *Each : Buffer.Accesses) {
    const Launch *Started = Each->In->Grid;
    // A constant or a capture is named in device code, not pointed at.
    if (!Started || Started == Reported ||
        !findRead(Each->Address,
                  [](const Value &Read) {
                    return Read.In->OnDevice && !Read.Expr->IsAddress &&
                           Read.Expr->Ty->Kind == TypeKind::Pointer;
                  }) ||
        mayBeRegistered(Buffer, *Started, Context.Run) ||
        Context.Text.file(Started->Expr->Where.File)
            .contains_insensitive("pageableMemoryAccess"))
      continue;
    Reported = Started;
    auto Passed = llvm::find_if(Started->Arguments, [&](const Value *Argument) {
      return Argument->Target == &Buffer && Argument->Expr;
    });
    report(Passed == Started->Arguments.end() ? *Started->Expr
                                              : *(*Passed)->Expr,
           Buffer, "this kernel is given a pointer to host memory", Context,
           Each->Expr);
  }
}

void check(FlowContext &Context) {
  for (const Object &Buffer : Context.Run.Objects) {
    if (!Buffer.isAllocated() && Buffer.Born != Birth::Variable)
      continue;
    bool IsConstant = Buffer.Var && Buffer.Var->Initial &&
                      (Buffer.Ty->Const || Buffer.Var->Kind == Storage::Global);
    if (Buffer.Memory == Space::Device)
      checkDeviceBuffer(Buffer, Context);
    else if (Buffer.Memory == Space::Host && !IsConstant)
      checkHostBuffer(Buffer, Context);
  }
}

} // namespace

extern const FlowRule HostDevicePointer{Info, check};

} // namespace cudafix
