# Installs the man page, shell completion and the CMake package.
include(GNUInstallDirs)

# They are made when installed, so that building cudafix alone is enough.
function(install_generated what folder name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:cudafix>]] --generate ${what}
    OUTPUT_FILE [[${output}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${output} DESTINATION ${folder})
endfunction()

install_generated(man ${CMAKE_INSTALL_MANDIR}/man1 cudafix.1)
install_generated(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions cudafix)
install_generated(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _cudafix)
install_generated(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d cudafix.fish)
install(FILES cudafixConfig.cmake DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/cudafix)
