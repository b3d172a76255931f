# A second compiler, for ./dev gcc. The libraries are those of environment.yml.
name: foothold-gcc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=16.2.0
  - sysroot_linux-64=2.28
