#include "Frontend/Prelude.h"
#include "Core/Bytes.h"
#include "Core/Paths.h"
#include "Frontend/Parse.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace cudafix {
namespace {

constexpr StringRef CudaHeaders = R"cuda(
#include <__clang_cuda_runtime_wrapper.h>
#include <math.h>
#include <new>
#include <time.h>

// Clang has its own versions of these headers, which some programs include.
#define __SM_20_ATOMIC_FUNCTIONS_H__
#define __SM_20_INTRINSICS_H__
#define __SM_30_INTRINSICS_H__
#define __SM_32_ATOMIC_FUNCTIONS_H__
#define __SM_32_INTRINSICS_H__
#define __SM_60_ATOMIC_FUNCTIONS_H__
#define __SM_61_INTRINSICS_H__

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

#define __CUDAFIX_SAME_MIN_MAX(Prefix, T)                                      \
  __host__ T Prefix##min(T, T);                                                \
  __host__ T Prefix##max(T, T);
__CUDAFIX_SAME_MIN_MAX(u, unsigned)
__CUDAFIX_SAME_MIN_MAX(ll, long long)
__CUDAFIX_SAME_MIN_MAX(ull, unsigned long long)
__host__ void sincos(float, float *, float *);

// Clang lacks these, or has them for some types only.
#define __CUDAFIX_LOAD(Name) template <class T> __device__ T Name(const T *);
#define __CUDAFIX_STORE(Name) template <class T, class V> __device__ void Name(T *, V);
__CUDAFIX_LOAD(__ldca) __CUDAFIX_LOAD(__ldcg) __CUDAFIX_LOAD(__ldcs)
__CUDAFIX_LOAD(__ldcv) __CUDAFIX_LOAD(__ldlu)
__CUDAFIX_STORE(__stcg) __CUDAFIX_STORE(__stcs) __CUDAFIX_STORE(__stwb)
__CUDAFIX_STORE(__stwt)
#define __CUDAFIX_PAIRED(Mode)                                                 \
  __device__ float2 __fadd2_##Mode(float2, float2);                            \
  __device__ float2 __fmul2_##Mode(float2, float2);                            \
  __device__ float2 __ffma2_##Mode(float2, float2, float2);
__CUDAFIX_PAIRED(rd) __CUDAFIX_PAIRED(rn) __CUDAFIX_PAIRED(ru) __CUDAFIX_PAIRED(rz)
extern "C" __device__ float __tanhf(float);
extern "C" __device__ void *__nv_aligned_device_malloc(size_t, size_t);

// A kernel that fixes its block's size is launched without one.
#undef __block_size__
#define __block_size__(...)
dim3 __cudafix_block_size();
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = __cudafix_block_size(), size_t, void *);

const bool __cudafix_unknown_trait = false;
#define __nv_is_extended_device_lambda_closure_type(...) __cudafix_unknown_trait
#define __nv_is_extended_host_device_lambda_closure_type(...) __cudafix_unknown_trait
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) __cudafix_unknown_trait
)cuda";

constexpr StringRef NvccAtomics = R"cuda(
enum __nv_memory_order {
  __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST
};
enum __nv_thread_scope {
  __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM
};
#define __CUDAFIX_ATOMIC(R, Name)                                              \
  template <class T, class... Rest> __device__ R __nv_atomic_##Name(T *, Rest...);
#define __CUDAFIX_UPDATE(Name)                                                 \
  __CUDAFIX_ATOMIC(void, Name) __CUDAFIX_ATOMIC(T, fetch_##Name)
__CUDAFIX_UPDATE(add) __CUDAFIX_UPDATE(sub) __CUDAFIX_UPDATE(min)
__CUDAFIX_UPDATE(max) __CUDAFIX_UPDATE(and) __CUDAFIX_UPDATE(or)
__CUDAFIX_UPDATE(xor)
__CUDAFIX_ATOMIC(void, load) __CUDAFIX_ATOMIC(T, load_n)
__CUDAFIX_ATOMIC(void, store) __CUDAFIX_ATOMIC(void, store_n)
__CUDAFIX_ATOMIC(void, exchange) __CUDAFIX_ATOMIC(T, exchange_n)
__CUDAFIX_ATOMIC(bool, compare_exchange) __CUDAFIX_ATOMIC(bool, compare_exchange_n)
__device__ void __nv_atomic_thread_fence(int, int = __NV_THREAD_SCOPE_SYSTEM);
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
// Clang has read cuda.h, but under nvcc only a file that includes it has this.
#undef CUDA_VERSION
)cuda";

/// Such macros configure the C library and the CUDA runtime's headers.
bool precedesHeaders(StringRef Macro) {
  StringRef Name = Macro.drop_front(2);
  return (Name.starts_with("_") && !Name.starts_with("__CUDACC_")) ||
         Name.starts_with("CUDA_API_");
}

std::string directives(llvm::ArrayRef<std::string> Macros, bool BeforeHeaders) {
  std::string Text;
  for (StringRef Macro : Macros) {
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

/// What nvcc defines for a C or C++ file, which gets no CUDA header unasked.
std::string hostIdentity(const CompileCommand &Command) {
  std::string Header = expectedToOptional(readText(Command.ToolkitInclude +
                                                   "/cuda_runtime_api.h"))
                           .value_or("");
  unsigned Version = 0;
  StringRef(Header)
      .split("#define CUDART_VERSION")
      .second.ltrim()
      .consumeInteger(10, Version);
  return llvm::formatv(
      "#define __NVCC__ 1\n#define __CUDACC_VER_MAJOR__ {0}\n#define "
      "__CUDACC_VER_MINOR__ {1}\n#define __CUDACC_VER_BUILD__ 0\n",
      Version / 1000, Version % 1000 / 10);
}

} // namespace

std::string dialectKey(const CompileCommand &Command) {
  ByteWriter Key;
  Key.number(int(Command.Lang));
  Key.number(Command.BuiltByNvcc);
  Key.text(directives(Command.Macros, /*BeforeHeaders=*/true));
  for (llvm::ArrayRef Rest = Command.ClangFlags; !Rest.empty();) {
    const std::string &Flag = Rest.consume_front();
    if (Flag == "-I" || Flag == "-iquote" || Flag == "-include")
      Rest = Rest.drop_front();
    else
      Key.text(Flag);
  }
  return std::move(Key.Bytes);
}

std::string dialectPrelude(const CompileCommand &Command) {
  std::string Text = directives(Command.Macros, /*BeforeHeaders=*/true);
  if (Command.Lang != Language::Cuda)
    return Command.BuiltByNvcc ? Text + hostIdentity(Command) : Text;
  Text += CudaHeaders;
  if (Command.BuiltByNvcc)
    Text += (NvccBuiltins + NvccAtomics + NvccIdentity).str();
  return Text;
}

std::string macroPrelude(llvm::ArrayRef<std::string> Macros) {
  return directives(Macros, /*BeforeHeaders=*/false);
}

std::string concessionPrelude(const ParseWorkarounds &Granted) {
  std::string Text = Granted.Removed.declarations();
  if (Granted.UncheckedShared)
    Text +=
        ("#undef __shared__\n#define __shared__ __attribute__((annotate(\"" +
         SharedAnnotation + "\")))\n")
            .str();
  return Text;
}

} // namespace cudafix
