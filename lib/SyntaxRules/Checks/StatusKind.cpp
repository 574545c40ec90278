#include "SyntaxRules/Checks/StatusKind.h"
#include "Cuda/Api.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudafix::syntax {

constexpr StatusKind Kinds[] = {
    {"CUDA", "cudaError_t", "cudaError", "cudaSuccess",
     "cudaErrorCudartUnloading", "cudaGetErrorName", "cudaGetErrorString"},
    {"CU", "CUresult", "cudaError_enum", "CUDA_SUCCESS",
     "CUDA_ERROR_DEINITIALIZED", "cuGetErrorName", "cuGetErrorString"},
    {"CUBLAS", "cublasStatus_t", "", "CUBLAS_STATUS_SUCCESS", "",
     "cublasGetStatusName", "cublasGetStatusString"},
    {"CUFFT", "cufftResult", "cufftResult_t", "CUFFT_SUCCESS"},
    {"CURAND", "curandStatus_t", "curandStatus", "CURAND_STATUS_SUCCESS"},
    {"CUSPARSE", "cusparseStatus_t", "", "CUSPARSE_STATUS_SUCCESS", "",
     "cusparseGetErrorName", "cusparseGetErrorString"},
    {"CUSOLVER", "cusolverStatus_t", "", "CUSOLVER_STATUS_SUCCESS"},
    {"CUDNN", "cudnnStatus_t", "", "CUDNN_STATUS_SUCCESS", "",
     "cudnnGetErrorString"},
    {"NCCL", "ncclResult_t", "", "ncclSuccess", "ncclInProgress", "",
     "ncclGetErrorString"},
};

const StatusKind &runtimeStatus() { return Kinds[0]; }
const StatusKind &driverStatus() { return Kinds[1]; }

const StatusKind *statusKindOf(QualType Type) {
  const EnumDecl *Enumeration = Type.getNonReferenceType()->getAsEnumDecl();
  if (!Enumeration)
    return nullptr;
  StringRef Name = Enumeration->getName();
  if (const TypedefNameDecl *Alias = Enumeration->getTypedefNameForAnonDecl())
    Name = Alias->getName();
  for (const StatusKind &Kind : Kinds)
    if (!Name.empty() && (Name == Kind.Type || Name == Kind.Tag))
      return &Kind;
  return nullptr;
}

/// "cudaStreamQuery_ptsz" and "cuStreamQuery" are both "StreamQuery".
static StringRef action(StringRef Call) {
  if (!Call.consume_front("cuda") && !Call.consume_front("cu"))
    return "";
  return Call.split('_').first;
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
  constexpr StringRef Verbs[] = {"Free",    "Destroy", "Unregister", "Unmap",
                                 "Release", "Close",   "Unload",     "Unbind",
                                 "Stop",    "Finalize"};
  return isReset(Call) || llvm::any_of(Verbs, [&](StringRef Verb) {
           return Call.contains_insensitive(Verb);
         });
}

StringRef whyFailureIsNormal(StringRef Call) {
  StringRef Action = action(Call);
  if (Action.ends_with("ablePeerAccess"))
    return "it fails harmlessly for a peer that is out of reach or already "
           "in that state";
  if (Action.ends_with("HostRegister") || Action.ends_with("HostUnregister"))
    return "it fails harmlessly for memory that is already in that state";
  if (Call.starts_with("cusparse") && Call.ends_with("_zeroPivot"))
    return "its status is the answer to whether there is a zero pivot";
  if (Call == "cublasLtMatmulAlgoCheck" ||
      Call == "cublasLtMatmulAlgoGetHeuristic")
    return "its status is the answer to whether an algorithm suits the problem";
  return llvm::StringSwitch<StringRef>(Action)
      .Case("GraphExecUpdate",
            "it fails for a graph that has changed too much, which the program "
            "may then instantiate anew")
      .Case("GraphNodeFindInClone", "it fails for a node that the clone lacks, "
                                    "which may be what is being asked")
      .Cases({"GetDeviceCount", "DeviceGetCount", "Init"},
             "it fails on a machine without a GPU, where the program may "
             "carry on")
      .Cases({"PointerGetAttribute", "HostGetFlags", "MemHostGetFlags"},
             "it fails for ordinary memory, which may be what is being asked")
      .Default("");
}

} // namespace cudafix::syntax
