// For writing an invalidation strategy, and a plugin that holds it. docs/plugins.md is the guide.
//
// Promised: Strategy, StatelessStrategy, TileIndexStrategy, CellSetStrategy, Observation,
// Obstacle, Decision, CellChange, Dependency, StrategyInfo, Parameter, StrategyContext,
// StrategyRegistry, Journey, AgentId, Path, Leg, CheckRemainder, Verdict, Hazard, Sweeper,
// ForEachCellUnder, Footprint, Grid, Cell, Profile, Archive, Operation, and of NavMap its grid,
// version, profiles, costs, columns and links.
#ifndef FOOTHOLD_STRATEGY_H_
#define FOOTHOLD_STRATEGY_H_

#include "foothold/core/digest.h"
#include "foothold/nav/registry.h"
#include "foothold/nav/strategy.h"
#include "foothold/nav/tile_index.h"

// Begins a plugin's entry point, which registers its strategies:
//   FOOTHOLD_PLUGIN(registry) { registry.Add({.name = "mine", ...}); }
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOOTHOLD_PLUGIN(registry)                                                 \
  extern "C" [[gnu::visibility("default")]] const char* FootholdPluginRuntime() { \
    return ::foothold::RuntimeDigest();                                           \
  }                                                                               \
  extern "C" [[gnu::visibility("default")]] size_t FootholdPluginLayout() {       \
    return sizeof(::foothold::nav::StrategyInfo);                                 \
  }                                                                               \
  extern "C" [[gnu::visibility("default")]] void FootholdPluginStrategies(        \
      ::foothold::nav::StrategyRegistry& registry)
// NOLINTEND(bugprone-macro-parentheses)

#endif  // FOOTHOLD_STRATEGY_H_
