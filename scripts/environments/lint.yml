# Linters that only ./dev lint needs.
name: foothold-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1.7.12
