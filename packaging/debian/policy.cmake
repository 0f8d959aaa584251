# Run by CPack on the staged files: what Debian wants otherwise than a plain installation has it.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
set(doc "${share}/doc/drawmeter")

file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
file(REMOVE "${doc}/LICENSE")
file(MAKE_DIRECTORY "${share}/lintian/overrides")
configure_file("${CMAKE_CURRENT_LIST_DIR}/lintian-overrides" "${share}/lintian/overrides/drawmeter"
               COPYONLY NO_SOURCE_PERMISSIONS)

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${doc}/changelog" "drawmeter (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Release ${CPACK_PACKAGE_VERSION}. The repository's history has each change.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
execute_process(COMMAND gzip -9n "${doc}/changelog" "${share}/man/man1/drawmeter.1"
                COMMAND_ERROR_IS_FATAL ANY)
