#include "SyntaxRules/Checks/StatusKind.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace cudafix::syntax {

constexpr StatusKind Kinds[] = {
    {"CUDA", "cudaError_t", "cudaError", "cudaSuccess",
     "cudaErrorCudartUnloading", "cudaGetErrorName", "cudaGetErrorString"},
    {"CU", "CUresult", "cudaError_enum", "CUDA_SUCCESS",
     "CUDA_ERROR_DEINITIALIZED", "cuGetErrorName", "cuGetErrorString"},
    // cuBLAS has had names for its statuses only since CUDA 11.4.
    {"CUBLAS", "cublasStatus_t", "", "CUBLAS_STATUS_SUCCESS"},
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
  // The arguments of a construction in a template have no type.
  if (Type.isNull())
    return nullptr;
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

} // namespace cudafix::syntax
