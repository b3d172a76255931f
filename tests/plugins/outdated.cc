// As if it had been built against other sources. Nothing more of it may run.
#include <cstdlib>

extern "C" const char* FootholdPluginRuntime() { return "another digest"; }
extern "C" void FootholdPluginStrategies() { std::abort(); }
