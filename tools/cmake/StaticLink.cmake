# With CUDAFIX_STATIC, cudafix needs no LLVM where it runs.
# The archives are named by path because Debian's CMake targets for them link
# the shared LLVM; the linker takes only the members that are used.
file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
file(GLOB clang_archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a)
list(FILTER clang_archives EXCLUDE REGEX "libclang(Tidy|Daemon|Doc)")
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)

set(llvm_libraries
  -Wl,--start-group ${clang_archives} ${llvm_archives} -Wl,--end-group
  ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE})
set(clang_libraries "")

add_link_options(-static-libstdc++ -static-libgcc -Wl,--gc-sections -s)
