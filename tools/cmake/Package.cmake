# What `cmake --install` lays down, and the tarball and .deb that CPack makes of
# it. The tree is relocatable: cudafix finds Clang's headers beside itself.
include(GNUInstallDirs)

install(TARGETS cudafix RUNTIME DESTINATION bin)
install(DIRECTORY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/
  DESTINATION lib/cudafix/clang/include)
file(GLOB manual ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE*)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
# Clang's headers, and in a static build its code, travel under its licence.
find_file(CLANG_LICENSE NAMES LICENSE.TXT copyright NO_DEFAULT_PATH PATHS
  ${LLVM_INSTALL_PREFIX} /usr/share/doc/libclang-${LLVM_VERSION_MAJOR}-dev)
if(CLANG_LICENSE)
  file(REAL_PATH ${CLANG_LICENSE} clang_license)
  install(FILES ${clang_license} DESTINATION ${CMAKE_INSTALL_DOCDIR}
    RENAME LICENSE.clang)
endif()

# Debian has no static Z3, so a static build carries the shared one.
if(CUDAFIX_STATIC)
  file(REAL_PATH ${Z3_LIBRARY} z3_file)
  cmake_path(GET z3_file FILENAME z3_name)
  string(REGEX MATCH "^libz3\\.so\\.[0-9]+" z3_name ${z3_name})
  install(FILES ${z3_file} DESTINATION lib/cudafix RENAME ${z3_name})
  set_target_properties(cudafix PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/cudafix")
  find_file(Z3_LICENSE copyright NO_DEFAULT_PATH PATHS /usr/share/doc/libz3-dev)
  if(Z3_LICENSE)
    file(REAL_PATH ${Z3_LICENSE} z3_license)
    install(FILES ${z3_license} DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME LICENSE.z3)
  endif()
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "Repairs memory and error-handling faults in CUDA C++")
set(CPACK_PACKAGE_DESCRIPTION
  "Rewrites CUDA source, and builds and runs the result to show that it works.")
set(CPACK_PACKAGE_CONTACT "cudafix")
set(CPACK_PACKAGE_FILE_NAME
  cudafix-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Clang reads the C++ library headers that nvcc's host compiler brings.
set(CPACK_DEBIAN_PACKAGE_DEPENDS g++)
include(CPack)
