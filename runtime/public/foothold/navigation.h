// For embedding the path validator. docs/navigation.md is the guide.
//
// Promised: CollisionWorld, ShapeWorld and its shapes, the mover, Profile, NavMap, MapEditor,
// Surveyor, Settings, StrategyRegistry, MakePlanner, and of Navigator its orders, its stages, its
// snags and each agent's body, stride, journey and arrival.
#ifndef FOOTHOLD_NAVIGATION_H_
#define FOOTHOLD_NAVIGATION_H_

#include "runtime/geometry/shape_world.h"
#include "runtime/nav/invalidation/registry.h"
#include "runtime/nav/map/surveyor.h"
#include "runtime/nav/navigator.h"

#endif  // FOOTHOLD_NAVIGATION_H_
