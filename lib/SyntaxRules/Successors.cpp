#include "SyntaxRules/Successors.h"

namespace cudafix::syntax {

using enum Successor::ChangeKind;

constexpr llvm::StringRef TextureObject =
    "a cudaTextureObject_t from cudaCreateTextureObject, passed to the kernel";
constexpr llvm::StringRef SurfaceObject =
    "a cudaSurfaceObject_t from cudaCreateSurfaceObject, passed to the kernel";

/// The first match wins.
constexpr Successor Table[] = {
    {"cudaThreadSynchronize", 13, "cudaDeviceSynchronize", Rename},
    {"cudaThreadExit", 13, "cudaDeviceReset", Rename},
    {"cudaThreadSetLimit", 13, "cudaDeviceSetLimit", Rename},
    {"cudaThreadGetLimit", 13, "cudaDeviceGetLimit", Rename},
    {"cudaThreadSetCacheConfig", 13, "cudaDeviceSetCacheConfig", Rename},
    {"cudaThreadGetCacheConfig", 13, "cudaDeviceGetCacheConfig", Rename},

    {"cudaMemPrefetchAsync", 13, "a cudaMemLocation and flags, not a device",
     LocationAndFlags, 2},
    {"cudaMemAdvise", 13, "a cudaMemLocation, not a device", Location, 3},
    {"cudaGraphAddDependencies", 13, "edge data", InsertNull, 3},
    {"cudaGraphGetEdges", 13, "edge data", InsertNull, 3},
    {"cuCtxCreate*", 13, "creation parameters", InsertNull, 1},

    {"cudaSetDoubleFor*", 13, "the value as it is: every GPU has doubles"},
    {"cudaConfigureCall", 12, "cudaLaunchKernel or <<<...>>>"},
    {"cudaSetupArgument", 12, "cudaLaunchKernel or <<<...>>>"},
    {"cudaLaunch", 12, "cudaLaunchKernel or <<<...>>>"},
    {"cudaLaunch*", 13, "cudaLaunchCooperativeKernel on each device"},
    {"cudaProfilerInitialize", 12, "the options of Nsight Systems or Compute"},

    {"texture*", 12, TextureObject},
    {"cudaBindTexture*", 12, "cudaCreateTextureObject"},
    {"cudaUnbindTexture", 12, "cudaDestroyTextureObject"},
    {"cudaGetTexture*", 12, TextureObject},
    {"tex*", 12, "the overload that takes a cudaTextureObject_t"},
    {"surface*", 12, SurfaceObject},
    {"cudaBindSurfaceToArray", 12, "cudaCreateSurfaceObject"},
    {"cudaGetSurfaceReference", 12, SurfaceObject},
    {"surf*", 12, "the overload that takes a cudaSurfaceObject_t"},

    {"clockRate", 13, "cudaDeviceGetAttribute with cudaDevAttrClockRate"},
    {"memoryClockRate", 13,
     "cudaDeviceGetAttribute with cudaDevAttrMemoryClockRate"},
    {"computeMode", 13, "cudaDeviceGetAttribute with cudaDevAttrComputeMode"},
    {"kernelExecTimeoutEnabled", 13,
     "cudaDeviceGetAttribute with cudaDevAttrKernelExecTimeout"},
    {"singleToDoublePrecisionPerfRatio", 13,
     "cudaDeviceGetAttribute with cudaDevAttrSingleToDoublePrecisionPerfRatio"},
    {"deviceOverlap", 13, "asyncEngineCount > 0"},
    {"maxTexture1DLinear", 13, "cudaDeviceGetTexture1DLinearMaxWidth"},
    {"cooperativeMultiDeviceLaunch", 13,
     "cooperativeLaunch, and launch on each device"},
};

const Successor *successorOf(llvm::StringRef Name) {
  for (const Successor &Entry : Table) {
    llvm::StringRef Pattern = Entry.Name;
    if (Pattern.consume_back("*") ? Name.starts_with(Pattern) : Name == Pattern)
      return &Entry;
  }
  return nullptr;
}

const Successor &deviceSideSynchronise() {
  static constexpr Successor Entry = {
      "cudaDeviceSynchronize", 12,
      "a launch into cudaStreamTailLaunch for device code that must wait"};
  return Entry;
}

} // namespace cudafix::syntax
