# Links all that an everyday build takes from the machine it runs on, but for glibc.

find_library(SRTCTL_LIBRARY_ssl libssl.a REQUIRED)
target_compile_definitions(srtctl_net PRIVATE SRTCTL_LINK_CURL)
target_link_libraries(srtctl_core PRIVATE ${CURL_LIBRARIES} ${SRTCTL_LIBRARY_ssl} ${SRTCTL_LIBRARY_crypto})
target_link_options(srtctl PRIVATE -static-libgcc)
