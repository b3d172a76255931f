# Writes the header OUTPUT, which names this build. Runs on every build, since the commit may have
# changed, and touches the header only if it has.
set(commit "unknown")
if(EXISTS ${ROOT}/.git)
  execute_process(COMMAND git -C ${ROOT} describe --always --dirty --abbrev=12 --exclude=*
    OUTPUT_VARIABLE described RESULT_VARIABLE failed OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT failed)
    set(commit ${described})
  endif()
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#define FOOTHOLD_VERSION "@VERSION@"
#define FOOTHOLD_COMMIT "@commit@"
#define FOOTHOLD_COMPILER "@COMPILER@"
#define FOOTHOLD_PLATFORM "@PLATFORM@"
]])
