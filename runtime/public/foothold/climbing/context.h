// What the game passes to each call of a runtime. The runtime keeps no reference to any of it.
#ifndef FOOTHOLD_CLIMBING_CONTEXT_H_
#define FOOTHOLD_CLIMBING_CONTEXT_H_

#include <string_view>

#include "foothold/core/tick.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"

namespace foothold::climbing {

// The game's own store of stamina. The runtime keeps no copy.
class StaminaProvider {
 public:
  virtual ~StaminaProvider() = default;

  virtual std::string_view id() const = 0;
  virtual bool CanAfford(double cost) const = 0;
  // Called once for each action, after all of its checks have passed.
  virtual void Charge(double cost) = 0;
};

class ConditionProvider {
 public:
  virtual ~ConditionProvider() = default;

  virtual bool Approves(std::string_view tag) const = 0;
};

// Only calls that may begin an action use the providers.
struct Context {
  const CollisionWorld& world;
  Tick tick = 0;
  Vec2 wanted_velocity;  // At most 1,000 m/s.
  Vec2 look;             // Where the camera points. Zero means the character's facing.
  StaminaProvider* stamina = nullptr;
  const ConditionProvider* conditions = nullptr;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_CONTEXT_H_
