# Settings that every translation unit shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A fused multiply-add rounds differently, so results would depend on the optimiser.
add_compile_options(-ffp-contract=off -fno-math-errno)
# Plugins and the Python module are shared libraries. One setting for all suits the precompiled headers.
add_compile_options(-fPIC -fno-semantic-interposition)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# Lets ccache reuse precompiled headers.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
# The prebuilt Abseil links only with NDEBUG. FOOTHOLD_CHECK does not depend on it.
add_compile_definitions(NDEBUG)
