# For the Python package, its tests and its linters. The program does not use them.
name: foothold-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - nanobind=2.12.0
  - libstdcxx=16.2.0  # As in environment.yml: whichever is loaded first serves both.
  - pandas=3.0.6
  - gymnasium=1.2.1  # Only foothold.learning imports it.
  - scipy=1.18.1  # The tests check the statistics against it.
  - pytest=9.1.1
  - mypy=1.20.0
  - ruff=0.16.9
