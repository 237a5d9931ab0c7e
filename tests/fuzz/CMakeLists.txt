# fuzz_NAME.c is a libFuzzer harness, which needs clang and -DPN_SANITIZE=fuzzer-no-link. The other
# files are shared, and run.sh runs one.
file(GLOB harnesses CONFIGURE_DEPENDS fuzz_*.c)
add_library(fuzz_support STATIC harness.c mutate.c)
target_link_libraries(fuzz_support PUBLIC life_support lab_support pn_api)

# libFuzzer is C++, and MuJoCo may bring a newer C++ library than the system's.
if(MUJOCO_ROOT AND EXISTS ${MUJOCO_ROOT}/lib/libstdc++.so.6)
  file(CREATE_LINK ${MUJOCO_ROOT}/lib/libstdc++.so.6 ${CMAKE_CURRENT_BINARY_DIR}/libstdc++.so
       SYMBOLIC)
  target_link_directories(fuzz_support PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
endif()

add_custom_target(fuzzers)
foreach(source ${harnesses})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
