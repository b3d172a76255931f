# The peer of the character benchmarks. The program does not use it.
name: foothold-jolt
channels:
  - conda-forge
  - nodefaults
dependencies:
  - jolt-physics=5.5.0
