pn_layer(life BELOW pn_network pn_bodies)

add_executable(example-embed EXCLUDE_FROM_ALL examples/embed.c)
target_link_libraries(example-embed PRIVATE pn_life)
