#include "Frontend/OldDeclarations.h"
#include "Cuda/RemovedNames.h"
#include "Cuda/Successors.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudafix {
namespace {

/// Declarations that stand or fall together, and the names that call for them.
struct Group {
  StringRef Names;
  StringRef Text;
};

constexpr StringRef References = R"cuda(
struct __REMOVED textureReference {
  int normalized;
  enum cudaTextureFilterMode filterMode, mipmapFilterMode;
  enum cudaTextureAddressMode addressMode[3];
  struct cudaChannelFormatDesc channelDesc;
  int sRGB, disableTrilinearOptimization;
  unsigned maxAnisotropy;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};
struct __REMOVED surfaceReference {
  struct cudaChannelFormatDesc channelDesc;
};
#define __TEXTURE const struct textureReference *
#define __FORMAT const struct cudaChannelFormatDesc *
__CALL cudaBindTexture(size_t *, __TEXTURE, const void *, __FORMAT,
                       size_t __dv(-1));
__CALL cudaBindTexture2D(size_t *, __TEXTURE, const void *, __FORMAT, size_t,
                         size_t, size_t);
__CALL cudaBindTextureToArray(__TEXTURE, cudaArray_const_t, __FORMAT);
__CALL cudaBindTextureToMipmappedArray(__TEXTURE, cudaMipmappedArray_const_t,
                                       __FORMAT);
__CALL cudaUnbindTexture(__TEXTURE);
__CALL cudaGetTextureAlignmentOffset(size_t *, __TEXTURE);
__CALL cudaGetTextureReference(__TEXTURE *, const void *);
__CALL cudaBindSurfaceToArray(const struct surfaceReference *,
                              cudaArray_const_t, __FORMAT);
__CALL cudaGetSurfaceReference(const struct surfaceReference **, const void *);

#ifdef __cplusplus
#define __TEXTURE_REF const textureReference &
#define __FORMAT_REF const cudaChannelFormatDesc &
__CALL cudaBindTexture(size_t *, __TEXTURE_REF, const void *, size_t = -1);
__CALL cudaBindTexture(size_t *, __TEXTURE_REF, const void *, __FORMAT_REF,
                       size_t = -1);
__CALL cudaBindTexture2D(size_t *, __TEXTURE_REF, const void *, size_t, size_t,
                         size_t);
__CALL cudaBindTexture2D(size_t *, __TEXTURE_REF, const void *, __FORMAT_REF,
                         size_t, size_t, size_t);
__CALL cudaBindTextureToArray(__TEXTURE_REF, cudaArray_const_t,
                              __FORMAT_REF = cudaChannelFormatDesc());
__CALL cudaBindTextureToMipmappedArray(__TEXTURE_REF,
                                       cudaMipmappedArray_const_t,
                                       __FORMAT_REF = cudaChannelFormatDesc());
__CALL cudaUnbindTexture(__TEXTURE_REF);
__CALL cudaGetTextureAlignmentOffset(size_t *, __TEXTURE_REF);
__CALL cudaBindSurfaceToArray(const surfaceReference &, cudaArray_const_t,
                              __FORMAT_REF = cudaChannelFormatDesc());
#endif
)cuda";

constexpr StringRef Textures = R"cuda(
template <class T, int Shape = 1,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct __REMOVED texture : textureReference {
  texture(int = 0, cudaTextureFilterMode = cudaFilterModePoint,
          cudaTextureAddressMode = cudaAddressModeClamp,
          cudaChannelFormatDesc = cudaChannelFormatDesc());
};

#ifdef __CUDACC__
template <class T> __device__ float __normalized(T, ...);
template <class T> __device__ float1 __normalized(T, int, char(*)[sizeof(T) == sizeof(T::x)] = 0);
template <class T> __device__ float2 __normalized(T, int, char(*)[sizeof(T) == 2 * sizeof(T::x)] = 0);
template <class T> __device__ float4 __normalized(T, int, char(*)[sizeof(T) == 4 * sizeof(T::x)] = 0);
#define __FETCH(Name)                                                          \
  template <class T, int Shape, class... Place>                                \
  __REMOVED __device__ T Name(texture<T, Shape>, Place...);                    \
  template <class T, int Shape, class... Place>                                \
  __REMOVED __device__ __decltype(__normalized(T(), 0))                        \
      Name(texture<T, Shape, cudaReadModeNormalizedFloat>, Place...);
#define __FETCHES(Name) __FETCH(Name) __FETCH(Name##Lod) __FETCH(Name##Grad)
__FETCH(tex1Dfetch)
__FETCHES(tex1D) __FETCHES(tex1DLayered)
__FETCHES(tex2D) __FETCHES(tex2DLayered)
__FETCHES(tex3D)
__FETCHES(texCubemap) __FETCHES(texCubemapLayered)
template <class T, int Shape, cudaTextureReadMode Mode>
__REMOVED __device__ float4 tex2Dgather(texture<T, Shape, Mode>, float, float, int = 0);
#endif
)cuda";

constexpr StringRef Surfaces = R"cuda(
template <class T, int Shape = 1>
struct __REMOVED surface : surfaceReference {};

#ifdef __CUDACC__
#define __ACCESS(Name)                                                         \
  template <class T, int Shape, class... Place>                                \
  __REMOVED __device__ T Name##read(surface<void, Shape>, Place...);           \
  template <class T, int Shape, class... Place>                                \
  __REMOVED __device__ void Name##read(T *, surface<void, Shape>, Place...);   \
  template <class T, int Shape, class... Place>                                \
  __REMOVED __device__ void Name##write(T, surface<void, Shape>, Place...);
__ACCESS(surf1D) __ACCESS(surf1DLayered)
__ACCESS(surf2D) __ACCESS(surf2DLayered)
__ACCESS(surf3D)
__ACCESS(surfCubemap) __ACCESS(surfCubemapLayered)
#endif
)cuda";

constexpr StringRef DeviceSideSynchronise =
    "__REMOVED __device__ cudaError_t cudaDeviceSynchronize();";

/// In the order in which they must be declared.
constexpr Group Dropped[] = {
    {"cudaThreadSynchronize", "__CALL cudaThreadSynchronize(void);"},
    {"cudaThreadExit", "__CALL cudaThreadExit(void);"},
    {"cudaThreadSetLimit",
     "__CALL cudaThreadSetLimit(enum cudaLimit, size_t);"},
    {"cudaThreadGetLimit",
     "__CALL cudaThreadGetLimit(size_t *, enum cudaLimit);"},
    {"cudaThreadSetCacheConfig",
     "__CALL cudaThreadSetCacheConfig(enum cudaFuncCache);"},
    {"cudaThreadGetCacheConfig",
     "__CALL cudaThreadGetCacheConfig(enum cudaFuncCache *);"},
    {"cudaSetDoubleForDevice", "__CALL cudaSetDoubleForDevice(double *);"},
    {"cudaSetDoubleForHost", "__CALL cudaSetDoubleForHost(double *);"},
    {"cudaConfigureCall",
     "__CALL cudaConfigureCall(dim3, dim3, size_t __dv(0), cudaStream_t "
     "__dv(0));"},
    {"cudaSetupArgument", R"cuda(
__CALL cudaSetupArgument(const void *, size_t, size_t);
#ifdef __cplusplus
template <class T> __CALL cudaSetupArgument(T, size_t);
#endif)cuda"},
    {"cudaLaunch", R"cuda(
__CALL cudaLaunch(const void *);
#ifdef __cplusplus
template <class T> __CALL cudaLaunch(T *);
#endif)cuda"},
    {"cudaProfilerInitialize",
     "__CALL cudaProfilerInitialize(const char *, const char *, int);"},
    {"cudaLaunchParams cudaLaunchCooperativeKernelMultiDevice", R"cuda(
struct __REMOVED cudaLaunchParams {
  void *func;
  dim3 gridDim, blockDim;
  void **args;
  size_t sharedMem;
  cudaStream_t stream;
};
__CALL cudaLaunchCooperativeKernelMultiDevice(struct cudaLaunchParams *,
                                              unsigned, unsigned __dv(0));)cuda"},
    {"texture surface textureReference surfaceReference cudaBindTexture "
     "cudaBindTexture2D cudaBindTextureToArray cudaBindTextureToMipmappedArray "
     "cudaUnbindTexture cudaGetTextureAlignmentOffset cudaGetTextureReference "
     "cudaBindSurfaceToArray cudaGetSurfaceReference",
     References},
    {"texture", Textures},
    {"surface", Surfaces},
    {"", DeviceSideSynchronise},
};

constexpr StringRef DroppedProperties[] = {"clockRate",
                                           "computeMode",
                                           "cooperativeMultiDeviceLaunch",
                                           "deviceOverlap",
                                           "kernelExecTimeoutEnabled",
                                           "maxTexture1DLinear",
                                           "memoryClockRate",
                                           "singleToDoublePrecisionPerfRatio"};

constexpr StringRef DroppedAttributes[] = {"isManaged", "memoryType"};

std::string annotation() {
  return ("__attribute__((annotate(\"" + RemovedAnnotation + "\")))").str();
}

void addNamed(llvm::ArrayRef<Group> Groups, StringRef Name,
              std::set<StringRef> &Chosen) {
  for (const Group &Candidate : Groups)
    if (llvm::is_contained(llvm::split(Candidate.Names, ' '), Name))
      Chosen.insert(Candidate.Text);
}

} // namespace

void OldDeclarations::addUndeclared(StringRef Name) {
  addNamed(Dropped, Name, Declarations);
  if (const Successor *Next = successorOf(Name);
      Next && Next->Change == Successor::Unversion)
    Functions.insert(Next->Name);
}

void OldDeclarations::addOldSignature(StringRef Function) {
  if (Function == deviceSideSynchronise().Name)
    Declarations.insert(DeviceSideSynchronise);
  if (const Successor *Next = successorOf(Function);
      Next && Next->Change >= Successor::Drop)
    Functions.insert(Next->Name);
}

void OldDeclarations::addName(StringRef Name) {
  if (findRemovedName(Name) || findRemovedHeader(Name))
    Names.insert(Name.str());
}

void OldDeclarations::addMember(StringRef Member) {
  for (StringRef Known :
       llvm::concat<const StringRef>(DroppedProperties, DroppedAttributes))
    if (Known == Member)
      Members.insert(Known);
}

std::string OldDeclarations::libraryDeclarations() const {
  std::string Text;
  for (const std::string &Name : Names) {
    if (const RemovedHeader *Header = findRemovedHeader(Name)) {
      if (!Header->Successor.empty())
        Text += ("#include <" + Header->Successor + ">\n").str();
      if (!Header->Guard.empty())
        Text += ("#define " + Header->Guard + "\n").str();
      continue;
    }
    RemovedName Gone = *findRemovedName(Name);
    for (const std::string &Header : Gone.Includes)
      Text += "#include " + Header + "\n";
    auto [Space, Own] = StringRef(Name).split("::");
    Text += Own.empty() ? Gone.Declaration + "\n"
                        : "namespace " + Space.str() + " {\n" +
                              Gone.Declaration + "\n}\n";
  }
  return Text;
}

std::string OldDeclarations::declarations() const {
  if (Declarations.empty() && Functions.empty())
    return libraryDeclarations();
  std::string Text = "#define __REMOVED " + annotation() + R"cuda(
#define __CALL __REMOVED cudaError_t
#include <cuda_runtime.h>
#undef __dv
#ifdef __cplusplus
#define __dv(Default) = Default
#else
#define __dv(Default)
#endif
)cuda";
  for (const Group &Candidate : Dropped)
    if (Declarations.contains(Candidate.Text))
      Text += (Candidate.Text + "\n").str();
  // An ellipsis loses to any overload that fits, so only the old calls get
  // here.
  for (StringRef Name : Functions)
    Text += (Name.starts_with("cuda")
                 ? "__CALL " + Name + "(...);\n"
                 : "#include <cuda.h>\n__REMOVED CUresult " + Name + "(...);\n")
                .str();
  return Text + "#undef __dv\n" + libraryDeclarations();
}

std::map<std::string, std::string> OldDeclarations::members() const {
  std::map<std::string, std::string> ByStruct;
  for (StringRef Member : Members)
    ByStruct[llvm::is_contained(DroppedAttributes, Member)
                 ? "cudaPointerAttributes"
                 : "cudaDeviceProp"] +=
        (annotation() +
         (Member == "memoryType" ? " enum cudaMemoryType " : " int ") + Member +
         ";")
            .str();
  return ByStruct;
}

} // namespace cudafix
