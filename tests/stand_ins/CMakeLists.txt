# Stand-ins for NVIDIA's libraries, under their real names. Tests put their folder into LD_LIBRARY_PATH.
add_custom_target(stand_ins)
add_dependencies(tests_support stand_ins)

function(srtctl_stand_in name version source)
  add_library(stand_in_${name} MODULE ${source})
  set_target_properties(stand_in_${name} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${version})
  # The real libraries have no sanitizer either. A second sanitizer runtime could not be loaded beside the program's.
  target_compile_options(stand_in_${name} PRIVATE -fno-sanitize=all)
  target_link_options(stand_in_${name} PRIVATE -fno-sanitize=all)
  add_dependencies(stand_ins stand_in_${name})
endfunction()

srtctl_stand_in(nvidia-ml 1 nvml.cpp)
srtctl_stand_in(cuda 1 cuda.cpp)
srtctl_stand_in(dcgm 4 dcgm.cpp)
