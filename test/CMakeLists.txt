find_package(GTest REQUIRED)

# test/unit/Name holds the GoogleTest cases of lib/Name.
file(GLOB unit_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(folder ${unit_folders})
  file(GLOB sources CONFIGURE_DEPENDS unit/${folder}/*.cpp)
  add_executable(${folder}Tests ${sources})
  target_link_libraries(${folder}Tests PRIVATE ${folder} GTest::gtest_main)
  add_test(NAME unit-${folder} COMMAND ${folder}Tests)
endforeach()
