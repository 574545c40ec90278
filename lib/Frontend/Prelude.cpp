#include "Frontend/Prelude.h"

using llvm::StringRef;

namespace cudafix {
namespace {

constexpr StringRef CudaHeaders = R"cuda(
#include <__clang_cuda_runtime_wrapper.h>
#include <math.h>
#include <time.h>

// Clang drops the attribute, and would leave a plain host variable.
#undef __managed__
#define __managed__ __attribute__((device, annotate("managed")))
)cuda";

constexpr StringRef NvccBuiltins = R"cuda(
// Clang has these for the device only.
#define __CUDAFIX_MIN_MAX(R, A, B)                                             \
  __host__ R min(A, B);                                                        \
  __host__ R max(A, B);
#define __CUDAFIX_INTEGER_MIN_MAX(T)                                           \
  __CUDAFIX_MIN_MAX(T, T, T)                                                   \
  __CUDAFIX_MIN_MAX(unsigned T, unsigned T, unsigned T)                        \
  __CUDAFIX_MIN_MAX(unsigned T, T, unsigned T)                                 \
  __CUDAFIX_MIN_MAX(unsigned T, unsigned T, T)
__CUDAFIX_INTEGER_MIN_MAX(int)
__CUDAFIX_INTEGER_MIN_MAX(long)
__CUDAFIX_INTEGER_MIN_MAX(long long)
__CUDAFIX_MIN_MAX(float, float, float)
__CUDAFIX_MIN_MAX(double, double, double)
__CUDAFIX_MIN_MAX(double, float, double)
__CUDAFIX_MIN_MAX(double, double, float)

#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
)cuda";

constexpr StringRef NvccIdentity = R"cuda(
// Thrust, CUB and libcu++ must have seen that this is Clang before it poses as
// nvcc, or they would use built-ins that it lacks.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#if __has_include(<nv/target>)
#include <nv/target>
#endif
#undef __CUDACC__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
)cuda";

/// Such macros configure the C library and the CUDA runtime's headers.
bool precedesHeaders(StringRef Macro) {
  StringRef Name = Macro.drop_front(2);
  return (Name.starts_with("_") && !Name.starts_with("__CUDACC_")) ||
         Name.starts_with("CUDA_API_");
}

std::string directives(const CompileCommand &Command, bool BeforeHeaders) {
  std::string Text;
  for (StringRef Macro : Command.Macros) {
    if (precedesHeaders(Macro) != BeforeHeaders)
      continue;
    // As in GCC, a definition ends at its first line break.
    StringRef Line = Macro.take_front(Macro.find_first_of("\r\n"));
    auto [Name, Value] = Line.drop_front(2).split('=');
    if (Macro.starts_with("-U"))
      Text += ("#undef " + Name).str();
    else
      Text +=
          ("#define " + Name + " " + (Line.contains('=') ? Value : "1")).str();
    // The second line absorbs a trailing backslash.
    Text += "\n\n";
  }
  return Text;
}

} // namespace

std::string dialectPrelude(const CompileCommand &Command) {
  std::string Text = directives(Command, /*BeforeHeaders=*/true);
  if (Command.Lang != Language::Cuda)
    return Text;
  Text += CudaHeaders;
  if (Command.BuiltByNvcc)
    Text += (NvccBuiltins + NvccIdentity).str();
  return Text;
}

std::string macroPrelude(const CompileCommand &Command) {
  return directives(Command, /*BeforeHeaders=*/false);
}

} // namespace cudafix
