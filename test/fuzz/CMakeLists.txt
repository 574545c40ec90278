# Library/Target.cpp fuzzes a parser of lib/Library from the seeds in Library/Target/.
add_library(fuzz-replay OBJECT Replay.cpp)
target_link_libraries(fuzz-replay PRIVATE cudafix-llvm)

file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
foreach(source ${targets})
  cmake_path(GET source PARENT_PATH library)
  cmake_path(GET source STEM name)
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE ${library})
  target_precompile_headers(fuzz-${name} REUSE_FROM cudafix-llvm-pch)
  if(CUDAFIX_FUZZ)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz-${name} PRIVATE fuzz-replay)
    add_test(NAME fuzz-${name}
      COMMAND fuzz-${name} ${CMAKE_CURRENT_SOURCE_DIR}/${library}/${name})
  endif()
endforeach()
