# Shortens the release build, which is the first thing that a new user waits for.

# These folders loop over whole inputs, requests and samples. The others mostly wait for Slurm and the disk, and -O1
# compiles them a quarter faster.
set(busy_folders base bench compile matrix net plan power recipe yaml)
get_directory_property(idle_folders DIRECTORY srtctl DEFINITION folders)
list(REMOVE_ITEM idle_folders ${busy_folders})
foreach(folder IN LISTS idle_folders)
  target_compile_options(srtctl_${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
