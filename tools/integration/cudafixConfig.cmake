# find_package(cudafix) defines
#
#   cudafix_add_targets([PREFIX name] [PATHS path...] [OPTIONS option...] [DEPENDS target...])
#
# which adds the targets cudafix-check and cudafix-fix. Without PATHS they take
# every file of the build that uses CUDA. DEPENDS names what generates sources.
if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "cudafix_add_targets needs CMake 3.20 or later")
endif()

find_program(CUDAFIX_EXECUTABLE cudafix HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin")
if(NOT CUDAFIX_EXECUTABLE)
  set(cudafix_FOUND FALSE)
  set(cudafix_NOT_FOUND_MESSAGE "The cudafix program was not found; set CUDAFIX_EXECUTABLE.")
endif()

# CMAKE_EXPORT_COMPILE_COMMANDS would miss the targets that are already defined.
function(_cudafix_export_commands folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _cudafix_export_commands("${child}")
  endforeach()
endfunction()

function(cudafix_add_targets)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "" "PREFIX" "PATHS;OPTIONS;DEPENDS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cudafix_add_targets: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT ARG_PREFIX)
    set(ARG_PREFIX cudafix)
  endif()
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
    CALL _cudafix_export_commands "${CMAKE_SOURCE_DIR}")

  # OPTIONS come last, since all that follows a "--" in them goes to the compiler.
  set(arguments -p "${CMAKE_BINARY_DIR}" ${ARG_PATHS} ${ARG_OPTIONS})
  set(common WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
  add_custom_target(${ARG_PREFIX}-check COMMAND "${CUDAFIX_EXECUTABLE}" --check ${arguments} ${common})
  add_custom_target(${ARG_PREFIX}-fix COMMAND "${CUDAFIX_EXECUTABLE}" ${arguments} ${common})
  if(ARG_DEPENDS)
    add_dependencies(${ARG_PREFIX}-check ${ARG_DEPENDS})
    add_dependencies(${ARG_PREFIX}-fix ${ARG_DEPENDS})
  endif()
endfunction()
