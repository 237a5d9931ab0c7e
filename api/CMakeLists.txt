pn_layer(api BELOW pn_lab PACKAGES libmicrohttpd libwebsockets libsodium)
include(${PROJECT_SOURCE_DIR}/web/bundle.cmake)

add_executable(example-robot examples/robot.c)
target_link_libraries(example-robot PRIVATE PkgConfig::api_packages)
set_target_properties(example-robot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
