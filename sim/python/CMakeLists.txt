# The package `foothold`, in python/ of the build folder. Only with -DFOOTHOLD_PYTHON=its environment.
set(Python_EXECUTABLE ${FOOTHOLD_PYTHON}/bin/python)
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/foothold)
file(GLOB_RECURSE files CONFIGURE_DEPENDS native/*.cc)
foothold_bundle(bundles ${files})
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS ${bundles})
target_link_libraries(_native PRIVATE foothold_cli)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})

file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS foothold/*.py)
foreach(file ${files})
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
file(TOUCH ${package}/py.typed)

# Stubs come from the module itself, so that they cannot fall behind.
nanobind_add_stub(python_package MODULE foothold._native OUTPUT ${package}/_native.pyi
                  PYTHON_PATH ${package}/.. DEPENDS _native INCLUDE_PRIVATE)
