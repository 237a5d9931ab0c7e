pn_layer(presets)

# pn_embed(TARGET SYMBOL FOLDER FILES...) builds files into TARGET as the pn_file table SYMBOL.
function(pn_embed target symbol folder)
  set(source "#include \"core/presets/files.h\"\n")
  set(rows "")
  set(paths "")
  foreach(path ${ARGN})
    string(MAKE_C_IDENTIFIER "${symbol}_${path}" label)
    string(APPEND source
      "__asm__(\".pushsection .rodata\\n${label}: .incbin \\\"${folder}/${path}\\\"\\n\"\n"
      "        \"${label}_end: .byte 0\\n.popsection\");\n"
      "extern const char ${label}[], ${label}_end[];\n")
    string(APPEND rows "    {\"${path}\", ${label}, ${label}_end},\n")
    list(APPEND paths ${folder}/${path})
  endforeach()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  file(GENERATE OUTPUT ${output} CONTENT "${source}const pn_file ${symbol}[] = {\n${rows}    {0}};\n")
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${paths}")
  target_sources(${target} PRIVATE ${output})
endfunction()

file(GLOB_RECURSE data RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.json *.xml)
pn_embed(pn_presets pn_preset_files ${CMAKE_CURRENT_SOURCE_DIR} ${data})
