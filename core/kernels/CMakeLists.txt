# Each file of loops/ is built once for each instruction set; select.c chooses among them.
file(GLOB loops CONFIGURE_DEPENDS loops/*.c)
add_library(pn_kernels STATIC select.c)
target_link_libraries(pn_kernels PUBLIC pn_base)
target_compile_options(pn_kernels PUBLIC -mpopcnt)

function(pn_instruction_set name)
  add_library(pn_kernels_${name} OBJECT ${loops})
  target_compile_options(pn_kernels_${name} PRIVATE -O3 -mpopcnt ${ARGN})
  target_compile_definitions(pn_kernels_${name} PRIVATE PN_ISA=${name})
  target_link_libraries(pn_kernels_${name} PRIVATE pn_base)
  target_sources(pn_kernels PRIVATE $<TARGET_OBJECTS:pn_kernels_${name}>)
endfunction()

pn_instruction_set(portable)
pn_instruction_set(avx2 -mavx2 -mfma -mbmi -mbmi2)
pn_instruction_set(avx512 -mfma -mbmi -mbmi2 -mavx512f -mavx512vl -mavx512bw -mavx512dq -mprefer-vector-width=512)
