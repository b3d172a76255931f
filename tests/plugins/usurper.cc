// Its first strategy is in order, and its second takes the name of one that it cannot see.
#include <foothold/strategy.h>

FOOTHOLD_PLUGIN(registry) {
  for (const char* name : {"harmless", "oracle"})
    registry.Add({.name = name, .make = registry.Find("none")->make});
}
