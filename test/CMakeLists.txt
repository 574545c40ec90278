find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(LIT lit REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})

# Sets `result` to the names of the folders in `parent`.
function(list_folders result parent)
  file(GLOB entries CONFIGURE_DEPENDS ${parent}/*)
  set(names)
  foreach(entry ${entries})
    if(IS_DIRECTORY ${entry})
      cmake_path(GET entry FILENAME name)
      list(APPEND names ${name})
    endif()
  endforeach()
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# test/unit/Name holds the GoogleTest cases of lib/Name.
list_folders(libraries unit)
foreach(library ${libraries})
  file(GLOB sources CONFIGURE_DEPENDS unit/${library}/*.cpp)
  add_executable(${library}Tests ${sources})
  target_link_libraries(${library}Tests PRIVATE ${library} GTest::gtest_main)
  target_precompile_headers(${library}Tests REUSE_FROM cudafix-llvm-pch)
  add_test(NAME unit-${library} COMMAND ${library}Tests)
endforeach()

# Every other folder holds lit tests. ctest sees one test a folder, and a rule.
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
file(CREATE_LINK ${LIT} ${PROJECT_BINARY_DIR}/lit SYMBOLIC)
list_folders(areas ${CMAKE_CURRENT_SOURCE_DIR})
list(REMOVE_ITEM areas __pycache__ fuzz harness rules unit)
list_folders(rules rules)
list(TRANSFORM rules PREPEND rules/)
foreach(folder ${areas} ${rules})
  add_test(NAME ${folder}
    COMMAND ${LIT} --verbose --show-unsupported ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  set_tests_properties(${folder} PROPERTIES
    SKIP_REGULAR_EXPRESSION "Unsupported: [0-9]+ \\(100.00%\\)")
endforeach()

add_subdirectory(fuzz)
