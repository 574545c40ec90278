#include "Cuda/CallKinds.h"
#include "Cuda/Api.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudafix {

/// "cudaStreamQuery_ptsz" and "cuStreamQuery" are both "StreamQuery".
static StringRef action(StringRef Call) {
  if (!Call.consume_front("cuda") && !Call.consume_front("cu"))
    return "";
  return Call.split('_').first;
}

bool nameHasAny(StringRef Call, llvm::ArrayRef<StringRef> Parts) {
  return llvm::any_of(Parts,
                      [&](StringRef Part) { return Call.contains(Part); });
}

static bool hasAnyInAnyCase(StringRef Call, llvm::ArrayRef<StringRef> Parts) {
  return llvm::any_of(
      Parts, [&](StringRef Part) { return Call.contains_insensitive(Part); });
}

static bool isOfRuntimeOrDriver(StringRef Call) {
  return !action(Call).empty() && llvm::isUpper(action(Call).front());
}

bool readsErrorSlot(StringRef Call) {
  return Call == "cudaGetLastError" || Call == "cudaPeekAtLastError";
}

bool isPoll(StringRef Call) {
  return action(Call) == "StreamQuery" || action(Call) == "EventQuery";
}

bool isWait(StringRef Call) {
  return action(Call).ends_with("Synchronize") ||
         action(Call) == "EventRecord" || action(Call) == "EventElapsedTime";
}

bool isReset(StringRef Call) {
  const Api *Entry = findApi(Call);
  return Entry && Entry->Does == Effect::Reset;
}

bool isRelease(StringRef Call) {
  return isReset(Call) ||
         hasAnyInAnyCase(Call,
                         {"Free", "Destroy", "Unregister", "Unmap", "Release",
                          "Close", "Unload", "Unbind", "Stop", "Finalize"});
}

bool readsBuffer(StringRef Call, StringRef Parameter, bool IsConstant) {
  if (Call.starts_with("cufftExec"))
    return Parameter == "idata";
  if (Call == "load_matrix_sync")
    return IsConstant;
  // These keep or measure a buffer, or skip an operand that is scaled by zero.
  if ((!Call.starts_with("cublas") && !Call.starts_with("cusolver")) ||
      hasAnyInAnyCase(Call,
                      {"Size", "Info", "Set", "Create", "cublasLt", "geam"}))
    return false;
  return IsConstant || (nameHasAny(Call, {"axpy"}) && Parameter == "y") ||
         (nameHasAny(Call, {"getrf", "potrf", "geqrf"}) && Parameter == "A");
}

bool needsBuffer(StringRef Call, StringRef Parameter) {
  if (Call.starts_with("cufftExec"))
    return Parameter == "idata" || Parameter == "odata";
  if (Call.starts_with("curandGenerate"))
    return Parameter == "outputPtr";
  if (Call.starts_with("cublas"))
    return Parameter == "x" || Parameter == "y" ||
           (Call.contains("gemm") && Parameter == "C");
  if (Call.starts_with("cusolver"))
    return Parameter == "Workspace" || Parameter == "Temp";
  return Call == "cudaIpcGetMemHandle" && Parameter == "devPtr";
}

bool looksUpKernel(StringRef Call) {
  return llvm::is_contained(
      {"cuModuleGetFunction", "cuLibraryGetKernel", "cudaLibraryGetKernel"},
      Call);
}

bool isMasklessWarpCall(StringRef Call) {
  return llvm::is_contained({"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor",
                             "__ballot", "__any", "__all"},
                            Call);
}

bool isDeviceProbe(StringRef Call) {
  return llvm::is_contained({"GetDeviceCount", "DeviceGetCount", "Init"},
                            action(Call));
}

bool failureIsAnAnswer(StringRef Call) {
  StringRef Action = action(Call);
  // A peer may be out of reach, and memory may be registered already.
  if (Action.ends_with("ablePeerAccess") || Action.ends_with("HostRegister") ||
      Action.ends_with("HostUnregister"))
    return true;
  if (Call.starts_with("cusparse") && Call.ends_with("_zeroPivot"))
    return true;
  return isDeviceProbe(Call) || Call == "cublasLtMatmulAlgoCheck" ||
         Call == "cublasLtMatmulAlgoGetHeuristic" ||
         llvm::is_contained({"GraphExecUpdate", "GraphNodeFindInClone",
                             "PointerGetAttribute", "HostGetFlags",
                             "MemHostGetFlags"},
                            Action);
}

bool hasUnmodelledEffects(StringRef Call) {
  if (!isOfRuntimeOrDriver(Call))
    return false;
  if (nameHasAny(Call, {"BeginCapture", "HostFunc"}))
    return true;
  return !findApi(Call) && !nameHasAny(Call, {"Error",
                                              "Captur",
                                              "Device",
                                              "Ctx",
                                              "Thread",
                                              "Init",
                                              "Version",
                                              "MemGetInfo",
                                              "ElapsedTime",
                                              "Func",
                                              "Occupancy",
                                              "LaunchKernel",
                                              "LaunchCooperative",
                                              "ConfigureCall",
                                              "Module",
                                              "ChannelDesc",
                                              "Texture",
                                              "Surface",
                                              "Graphics",
                                              "Profiler"});
}

bool isEssential(StringRef Call) {
  if (!isOfRuntimeOrDriver(Call))
    return !Call.contains("Set") ||
           nameHasAny(Call, {"Descriptor", "Vector", "Matrix", "MatType",
                             "MatIndex", "MatFill", "MatDiag", "Stream", "Seed",
                             "PointerMode", "Pointers"});
  const Api *Entry = findApi(Call);
  if (Entry)
    return Entry->Does != Effect::SelectDevice &&
           Entry->Does != Effect::SetLimit;
  return isRelease(Call) ||
         nameHasAny(Call,
                    {"Create", "alloc", "Alloc", "Memcpy", "Memset", "Launch",
                     "Instantiate", "GraphAdd", "Upload", "ConfigureCall",
                     "SetupArgument", "AddCallback", "Bind", "Graphics",
                     "Module", "ElapsedTime", "Thread"});
}

} // namespace cudafix
