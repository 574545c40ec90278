file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cudafix ${sources})
target_link_libraries(cudafix PRIVATE Driver Report)
