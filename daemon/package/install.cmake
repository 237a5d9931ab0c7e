# What `cmake --install` and `cpack` lay down. Every path is under the prefix, and the files that
# name the prefix are written at the time of the install.
set(here ${CMAKE_CURRENT_LIST_DIR})

# ---- The program, with its own MuJoCo unless that is the system's ----

set(mujoco_flags -lmujoco)
if(MUJOCO_ROOT)
  set_target_properties(perennial PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/perennial")
  install(TARGETS perennial RUNTIME_DEPENDENCY_SET loaded)
  install(RUNTIME_DEPENDENCY_SET loaded DESTINATION lib/perennial
          PRE_INCLUDE_REGEXES "mujoco|ccd|lodepng|tiny|qhull|stdc|gcc_s" PRE_EXCLUDE_REGEXES ".*"
          POST_EXCLUDE_REGEXES "^(/usr)?/lib/")
  file(GLOB names ${MUJOCO_ROOT}/lib/libmujoco.so)
  install(FILES ${names} DESTINATION lib/perennial)
  set(mujoco_flags "-L\${libdir}/perennial -Wl,-rpath,\${libdir}/perennial -lmujoco")
else()
  install(TARGETS perennial)
endif()

install(CODE "execute_process(COMMAND ${here}/manual.sh $<TARGET_FILE:perennial>
                              OUTPUT_FILE ${PROJECT_BINARY_DIR}/perennial.1 COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/perennial.1 DESTINATION share/man/man1)
install(FILES ${here}/completion.sh DESTINATION share/bash-completion/completions RENAME perennial)
install(FILES systemd/config.json systemd/nginx.conf DESTINATION share/perennial)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/perennial)
install(DIRECTORY docs DESTINATION share/doc/perennial)
install(CODE "
  file(READ ${PROJECT_SOURCE_DIR}/systemd/perennial.service unit)
  string(REPLACE /usr/local \${CMAKE_INSTALL_PREFIX} unit \"\${unit}\")
  file(WRITE ${PROJECT_BINARY_DIR}/perennial.service \"\${unit}\")")
install(FILES ${PROJECT_BINARY_DIR}/perennial.service DESTINATION lib/systemd/system)

# ---- The engine: the layers up to the life, as one library ----

add_library(engine STATIC)
foreach(part presets base kernels kernels_portable kernels_avx2 kernels_avx512 network bodies life)
  target_sources(engine PRIVATE $<TARGET_OBJECTS:pn_${part}>)
endforeach()
set_target_properties(engine PROPERTIES OUTPUT_NAME perennial LINKER_LANGUAGE C)
add_dependencies(perennial engine)
install(TARGETS engine DESTINATION lib)
foreach(header base/archive base/channel base/duration base/error base/json base/param base/state
               bodies/body bodies/remote life/description life/genome life/life network/network)
  get_filename_component(layer ${header} DIRECTORY)
  install(FILES core/${header}.h DESTINATION include/perennial/core/${layer})
endforeach()
configure_file(${here}/perennial.pc.in perennial.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/perennial.pc DESTINATION lib/pkgconfig)
install(FILES core/life/examples/embed.c api/examples/robot.c DESTINATION share/doc/perennial/examples)

# ---- The Debian package ----

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Perennial project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A daemon that hosts lifelong neural networks")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libglib2.0-dev, libcjson-dev, libxxhash-dev, libsleef-dev")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${here}/postinst)
include(CPack)
