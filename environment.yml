# Everything that builds, tests and checks Foothold. ./dev installs it.
name: foothold
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Libraries
  - libmujoco=3.12.0
  - libprotobuf=7.35.1
  - libabseil=20260526.0
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - yaml-cpp=0.8.0
  - libpng=1.6.59
  - tinyxml2=11.0.0
  - zlib=1.3
  - libiconv=1.18
  - libutf8proc=2.11.3
  - assimp=6.0.5
  # Tests and benchmarks
  - benchmark=1.9.5
  - gtest=1.17.0
  - rapidcheck=2023.4.13
  # Toolchain
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - clang-tools=22.1.0
  - lld=22.1.0
  - llvm-tools=22.1.0
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - shellcheck=0.11.0
  - sysroot_linux-64=2.28
  - libstdcxx-devel_linux-64=16.2.0
  - libstdcxx=16.2.0
