# Finds LLVM and Clang, and defines cudafix_library().
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/clang)

find_program(CCACHE ccache)
if(CCACHE)
  # Without these, ccache passes over every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
find_program(LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
if(LLD)
  add_link_options(-B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld)
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# Clang 22 warns about the inside of GCC 12's own std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

option(CUDAFIX_STATIC "Link Clang and LLVM statically, for packages" OFF)
if(CUDAFIX_STATIC)
  include(StaticLink)
else()
  set(llvm_libraries LLVM)
  set(clang_libraries clang-cpp)
endif()

option(CUDAFIX_FUZZ "Build test/fuzz with libFuzzer and the sanitizers" OFF)
if(CUDAFIX_FUZZ)
  add_compile_options(-g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

add_library(cudafix-llvm INTERFACE)
target_include_directories(cudafix-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(cudafix-llvm INTERFACE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(cudafix-llvm INTERFACE ${llvm_libraries})

add_library(cudafix-clang INTERFACE)
target_link_libraries(cudafix-clang INTERFACE ${clang_libraries} cudafix-llvm)

find_path(Z3_INCLUDE_DIR z3++.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
add_library(cudafix-z3 INTERFACE)
target_include_directories(cudafix-z3 SYSTEM INTERFACE ${Z3_INCLUDE_DIR})
target_link_libraries(cudafix-z3 INTERFACE ${Z3_LIBRARY})

# One precompiled header for the folders that see Clang, one for the rest.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/pch.cpp CONTENT "")
set(common_headers
  <algorithm> <functional> <map> <memory> <optional> <set> <string> <vector>
  <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
  <llvm/Support/Error.h> <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h> <llvm/Support/Path.h>)
add_library(cudafix-llvm-pch OBJECT ${PROJECT_BINARY_DIR}/pch.cpp)
target_link_libraries(cudafix-llvm-pch PRIVATE cudafix-llvm)
target_precompile_headers(cudafix-llvm-pch PRIVATE ${common_headers})
add_library(cudafix-clang-pch OBJECT ${PROJECT_BINARY_DIR}/pch.cpp)
target_link_libraries(cudafix-clang-pch PRIVATE cudafix-clang)
target_precompile_headers(cudafix-clang-pch PRIVATE ${common_headers}
  <clang/AST/AST.h> <clang/AST/Attr.h> <clang/AST/DynamicRecursiveASTVisitor.h>
  <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h> <clang/Lex/Preprocessor.h>)

# cudafix_library(Name [CLANG] USES Folder...) builds lib/Name.
function(cudafix_library name)
  cmake_parse_arguments(ARG "CLANG" "" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/${name}/*.cpp)
  add_library(${name} STATIC ${sources} ${PROJECT_BINARY_DIR}/pch.cpp)
  target_link_libraries(${name} PUBLIC cudafix-llvm ${ARG_USES})
  if(ARG_CLANG)
    target_link_libraries(${name} PRIVATE cudafix-clang)
    target_precompile_headers(${name} REUSE_FROM cudafix-clang-pch)
  else()
    target_precompile_headers(${name} REUSE_FROM cudafix-llvm-pch)
  endif()
endfunction()
