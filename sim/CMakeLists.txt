foothold_module(sim/physics PCH standard USES geometry LIBRARIES mujoco::mujoco)
