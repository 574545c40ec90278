// Holds the API table against the prototypes in the toolkit's headers.
#include "Cuda/Api.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include <gtest/gtest.h>
#include <map>

namespace cudafix {
namespace {

std::string toolkitHeaders() {
  llvm::ErrorOr<std::string> Nvcc = llvm::sys::findProgramByName("nvcc");
  llvm::SmallString<128> Real;
  if (!Nvcc || llvm::sys::fs::real_path(*Nvcc, Real))
    return "";
  llvm::StringRef Root =
      llvm::sys::path::parent_path(llvm::sys::path::parent_path(Real));
  std::string Text;
  for (const char *Folder : {"/include/", "/targets/x86_64-linux/include/"})
    for (const char *Name : {"cuda_runtime_api.h", "cuda.h", "cublas_api.h"})
      if (auto File = llvm::MemoryBuffer::getFile(Root + Folder + Name))
        Text += (*File)->getBuffer();
  return Text;
}

TEST(Api, RolesMatchTheToolkitsParameters) {
  const std::map<char, const char *> Declared = {
      {'R',
       R"((void \*\*|CUdeviceptr \*|cudaArray_t \*|(cudaStream_t|cudaEvent_t|CUstream|CUevent) \*|cudaPitchedPtr ?\*))"},
      {'A', "cudaArray_(const_)?t"},
      {'N', "int n$"},
      {'r', R"(size_t \*p?pitch)"},
      {'D',
       R"((void ?\* ?|CUdeviceptr |cudaPitchedPtr )(dst|.*devPtr|devicePtr|hostPtr|y))"},
      {'S', R"((const void ?\* ?|CUdeviceptr )(src|hostPtr|devicePtr|x))"},
      {'P',
       R"((void \*|CUdeviceptr |cudaArray_t |cudaStream_t |cudaEvent_t |CUstream |CUevent ))"},
      {'d', R"(void \*symbol)"},
      {'s', R"(void \*symbol)"},
      {'B', "(size_t|int) "
            "(size|elemSize|count|bytesize|ByteCount|width|WidthInBytes|N)$"},
      {'H', "size_t height"},
      {'p', "size_t (d|dst)?pitch"},
      {'q', "size_t spitch"},
      {'O', "size_t offset"},
      {'K', "cudaMemcpyKind"},
      {'T', "(cudaStream_t|CUstream)"},
      {'V', "(cudaEvent_t|CUevent)"},
      {'E', "cudaExtent"},
      {'X', "cudaMemcpy3D(Peer)?Parms"},
      {'-', "."}};
  std::string Headers = toolkitHeaders();
  if (Headers.empty())
    GTEST_SKIP() << "no nvcc on PATH";
  for (const Api &Each : apiTable()) {
    // cuBLAS is an optional part of the toolkit.
    if (!Each.isCuda() ||
        (Each.Name.starts_with("cublas") &&
         !llvm::StringRef(Headers).contains("cublasStatus_t")))
      continue;
    size_t At = Headers.find("API " + Each.Name.str() + "(");
    ASSERT_NE(At, std::string::npos) << Each.Name.str();
    llvm::SmallVector<llvm::StringRef> Parameters;
    llvm::StringRef(Headers)
        .substr(At)
        .split('(')
        .second.split(");")
        .first.split(Parameters, ',');
    ASSERT_GE(Parameters.size(), Each.Roles.size()) << Each.Name.str();
    for (size_t Index = 0; Index < Each.Roles.size(); ++Index)
      EXPECT_TRUE(
          llvm::Regex(Declared.at(Each.Roles[Index]), llvm::Regex::IgnoreCase)
              .match(Parameters[Index]))
          << Each.Name.str() << ": " << Parameters[Index].str();
  }
}

TEST(Api, IgnoresVersionSuffixes) {
  EXPECT_EQ(findApi("cuMemAlloc_v2"), findApi("cuMemAlloc"));
  EXPECT_NE(findApi("posix_memalign"), nullptr);
  EXPECT_EQ(findApi("cudaGetLastError"), nullptr);
}

} // namespace
} // namespace cudafix
