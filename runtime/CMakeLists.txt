foothold_precompiled_header(runtime HEADERS ${FOOTHOLD_STANDARD_HEADERS})

foothold_module(runtime/core PCH runtime)
foothold_module(runtime/geometry PCH runtime USES core)
foothold_module(runtime/motion PCH runtime USES geometry)

foothold_module(runtime/nav PCH runtime USES motion)
foothold_module(runtime/climbing PCH runtime EXCEPT codec USES motion)
