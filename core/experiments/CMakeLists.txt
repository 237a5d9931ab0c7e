pn_layer(experiments BELOW pn_life)
set_source_files_properties(strategy.c PROPERTIES COMPILE_OPTIONS -O3)
