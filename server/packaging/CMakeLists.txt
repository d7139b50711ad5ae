include(GNUInstallDirs)

install(TARGETS hamlet COMPONENT program)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC COMPONENT program)

install(CODE "
  execute_process(COMMAND \"$<TARGET_FILE:hamlet>\" --man-page COMMAND gzip -9n
    OUTPUT_FILE \"${CMAKE_CURRENT_BINARY_DIR}/hamlet.1.gz\" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND \"$<TARGET_FILE:hamlet>\" --bash-completion
    OUTPUT_FILE \"${CMAKE_CURRENT_BINARY_DIR}/hamlet.bash\" COMMAND_ERROR_IS_FATAL ANY)"
  COMPONENT program)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hamlet.1.gz
  DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hamlet.bash RENAME hamlet
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)

# Debian's copyright files for the libraries that are compiled in. The licences of Boost and of the
# GCC runtime require no notice in a binary.
foreach(library libcli11 libsqlitecpp libxxhash nlohmann-json3)
  file(REAL_PATH /usr/share/doc/${library}-dev/copyright notice)
  install(FILES ${notice} RENAME ${library} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices
    COMPONENT service EXCLUDE_FROM_ALL OPTIONAL)
endforeach()

# Only the Debian package writes outside the prefix.
install(FILES hamlet.conf DESTINATION /etc/hamlet COMPONENT service EXCLUDE_FROM_ALL)
install(FILES hamlet.service DESTINATION /lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_PACKAGE_CONTACT "Hamlet maintainers <hamlet@example.org>")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION mail)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Hamlet learns from your ham and spam, and classifies mail over HTTP,\n\
as a milter, over the spamd protocol and from the command line.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see the libraries that are loaded on first use.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "passwd, libarchive13, libcurl4, libpq5 (>= 14)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
