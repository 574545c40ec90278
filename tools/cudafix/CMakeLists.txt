find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cudafix ${sources})
target_link_libraries(cudafix PRIVATE Driver Lsp Report CLI11::CLI11)
target_precompile_headers(cudafix REUSE_FROM cudafix-llvm-pch)
set_source_files_properties(Main.cpp Manual.cpp Output.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDAFIX_VERSION="${PROJECT_VERSION}")
