# For the Python package, its tests and its linters. The program does not use them.
name: foothold-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - nanobind=2.12.0
  - libstdcxx=16.2.0  # As in environment.yml: whichever is loaded first serves both.
  - pandas=3.0.6
  - pytest=9.1.1
  - mypy=1.20.0
  - ruff=0.16.9
