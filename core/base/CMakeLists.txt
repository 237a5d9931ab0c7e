pn_layer(base PACKAGES glib-2.0>=2.68 libcjson libxxhash sleef)
target_link_libraries(pn_base PUBLIC Threads::Threads m)
