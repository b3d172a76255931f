// The built-in strategies. Each is listed in registry.cc.
#ifndef FOOTHOLD_RUNTIME_NAV_INVALIDATION_BUILT_IN_H_
#define FOOTHOLD_RUNTIME_NAV_INVALIDATION_BUILT_IN_H_

#include "foothold/nav/registry.h"

namespace foothold::nav {

StrategyInfo AdaptiveStrategy();
StrategyInfo AlwaysStrategy();
StrategyInfo CellStrategy();
StrategyInfo CenterlineStrategy();
StrategyInfo ChunkStrategy();
StrategyInfo CorridorStrategy();
StrategyInfo LookaheadStrategy();
StrategyInfo NoneStrategy();
StrategyInfo PeriodicStrategy();
StrategyInfo WorldStrategy();

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_INVALIDATION_BUILT_IN_H_
