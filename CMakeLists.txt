cmake_minimum_required(VERSION 3.22)
project(perennial VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(PN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

# Fusing a multiply and an add would give other bits on processors that can do it.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                    -Wno-missing-field-initializers)
add_compile_definitions(_GNU_SOURCE PN_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})
if(PN_SANITIZE)
  add_compile_options(-fsanitize=${PN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PN_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# pn_layer(NAME [BELOW layers...] [PACKAGES pkg-config names...]) makes the library pn_NAME from
# every source under the calling folder.
function(pn_layer name)
  cmake_parse_arguments(LAYER "" "" "BELOW;PACKAGES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.h)
  list(FILTER sources EXCLUDE REGEX "/examples/[^/]*$")
  add_library(pn_${name} STATIC ${sources})
  set_target_properties(pn_${name} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(pn_${name} PUBLIC ${LAYER_BELOW})
  if(LAYER_PACKAGES)
    pkg_check_modules(${name}_packages REQUIRED IMPORTED_TARGET GLOBAL ${LAYER_PACKAGES})
    target_link_libraries(pn_${name} PUBLIC PkgConfig::${name}_packages)
  endif()
endfunction()

# From the bottom up: a layer includes only those before it.
foreach(layer core/presets core/base core/kernels core/network core/bodies core/life
              core/experiments core/store core/lab api daemon)
  add_subdirectory(${layer})
endforeach()

include(daemon/package/install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
