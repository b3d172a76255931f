# peer_detour, which defines FOOTHOLD_HAS_DETOUR if Debian's librecast-dev is installed.
add_library(peer_detour STATIC ${CMAKE_CURRENT_LIST_DIR}/detour.cc)
target_link_libraries(peer_detour PUBLIC foothold_core)
foothold_use_precompiled_header(peer_detour standard)

# The compiler has its own sysroot, and must see no other header or library of the system.
set(detour_headers /usr/include/recastnavigation)
set(detour_libraries /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
if(EXISTS ${detour_headers}/DetourCrowd.h AND EXISTS ${detour_libraries}/libDetourCrowd.so)
  target_compile_definitions(peer_detour PUBLIC FOOTHOLD_HAS_DETOUR)
  target_include_directories(peer_detour SYSTEM PRIVATE ${detour_headers})
  # As flags, so that their folder stays off the program's run path.
  foreach(library Recast DetourCrowd Detour)
    target_link_libraries(peer_detour INTERFACE -Wl,${detour_libraries}/lib${library}.so)
  endforeach()
endif()
