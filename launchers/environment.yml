# Everything that building srtctl needs, for a user without root: docs/install.md.
name: srtctl
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=14
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  - cli11
  - cpp-expected
  - fmt
  - libarchive
  - libboost-devel
  - libcurl
  - openssl
  - spdlog>=1.12  # Older ones bring a second fmt.
  - yaml-cpp
  - zlib
  - zstd
