pn_layer(bodies BELOW pn_base pn_presets)

# MuJoCo's header and library come from one prefix: a mixed pair links and then crashes.
if(NOT MUJOCO_ROOT)
  set(MUJOCO_ROOT "$ENV{MUJOCO_ROOT}" CACHE PATH
      "Prefix with MuJoCo's include/ and lib/; empty for the system's" FORCE)
endif()
set(prefix /usr)
if(MUJOCO_ROOT)
  set(prefix ${MUJOCO_ROOT})
endif()
find_library(mujoco_library mujoco PATHS ${prefix}/lib/${CMAKE_LIBRARY_ARCHITECTURE} ${prefix}/lib
             NO_DEFAULT_PATH NO_CACHE)
if(NOT mujoco_library OR NOT EXISTS ${prefix}/include/mujoco/mujoco.h)
  message(FATAL_ERROR "MuJoCo is not in ${prefix}: install libmujoco-dev or set MUJOCO_ROOT")
endif()
target_include_directories(pn_bodies SYSTEM PUBLIC ${prefix}/include)
target_link_libraries(pn_bodies PUBLIC ${mujoco_library})
