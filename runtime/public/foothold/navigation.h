// For embedding the path validator. docs/navigation.md is the guide.
//
// Promised: CollisionWorld, ShapeWorld and its shapes, the mover, Profile, NavMap, MapEditor,
// Surveyor, Settings, StrategyRegistry, MakePlanner, and of Navigator its orders, its stages, its
// snags and each agent's body, stride, journey and arrival.
#ifndef FOOTHOLD_NAVIGATION_H_
#define FOOTHOLD_NAVIGATION_H_

#include "foothold/geometry/shape_world.h"
#include "foothold/nav/navigator.h"
#include "foothold/nav/registry.h"
#include "foothold/nav/surveyor.h"

#endif  // FOOTHOLD_NAVIGATION_H_
