// One agent's climbing runtime, with what a game would supply: animation, stamina, conditions, and
// a collision world that includes the other agents.
#ifndef FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBER_H_
#define FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBER_H_

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/runtime.h"
#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/nav/roster.h"
#include "runtime/geometry/forwarding_world.h"
#include "runtime/geometry/solid.h"
#include "scenarios/scenario.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// What all the climbers of one of a scenario's profiles share.
struct ClimberSetup {
  struct Animation {
    climbing::Clip clip;
    climbing::RootTrack root;
    climbing::RootMotionPolicy policy = climbing::RootMotionPolicy::kApplyActionWarp;
    climbing::ObstacleCollision collision = climbing::ObstacleCollision::kCollide;
  };

  // Requires a profile that climbs.
  ClimberSetup(const scenarios::Scenario& scenario, const v1::Profile& named);

  const v1::Profile::Climbing& spec;
  climbing::SharedProfile profile;
  climbing::Character character;
  std::map<std::string, Animation, std::less<>> animations;  // By action id.
};

class Climber final : private climbing::StaminaProvider, private climbing::ConditionProvider {
 public:
  // `setup` must outlive the climber.
  explicit Climber(const ClimberSetup& setup);

  const ClimberSetup& setup() const { return setup_; }
  climbing::Runtime& runtime() { return runtime_; }
  const climbing::Runtime& runtime() const { return runtime_; }

  // A context with the stamina and condition providers that the scenario asks for.
  climbing::Context ContextOf(const CollisionWorld& world, Tick tick, Vec2 wanted_velocity = {},
                              Vec2 look = {});
  // Validates each clip whose action the runtime now has. Returns the first refusal.
  climbing::Answer ValidateClips();
  // Steps the runtime with the running action's clip. If the runtime refuses the clip's pelvis
  // offset or collision setting, steps without them and returns that refusal. Does not step while
  // the event queue is full.
  climbing::Answer Step(const climbing::Context& context, double seconds, climbing::Frame& frame);
  // Stamina comes back while no action runs. Call it on each tick.
  void RegainStamina(double seconds);

  void Hash(Hasher& hasher) const;
  // The world and the graphs must be restored first.
  void Persist(Archive& archive, const climbing::RestoreTarget& target);

 private:
  std::string_view id() const override { return setup_.spec.stamina().id(); }
  bool CanAfford(double cost) const override;
  void Charge(double cost) override;
  bool Approves(std::string_view tag) const override;

  climbing::AnimationInput Animate(const CollisionWorld& world, double seconds) const;

  const ClimberSetup& setup_;
  climbing::Runtime runtime_;
  double stamina_;
};

// What a rested climber can do. Requires a profile that climbs. `id` is its place on a map.
links::Abilities AbilitiesOf(const scenarios::Scenario& scenario, const v1::Profile& profile,
                             nav::ProfileId id, const CollisionWorld& world);
// The abilities of each profile that climbs and that some agent may follow a path with.
std::vector<links::Abilities> ListAbilities(const scenarios::Scenario& scenario,
                                            const World& world);

// The world as one solid agent meets it. The other agents stop its capsule, but rays and the broad
// phase do not find them, so no agent is climbed or landed on.
class WorldWithAgents final : public ForwardingWorld {
 public:
  explicit WorldWithAgents(const CollisionWorld* world) : ForwardingWorld(world) {}

  // Collects the agents near `agent`. It keeps a gap of `skin` from shapes, but not from agents.
  void Gather(const nav::Roster& roster, nav::AgentId agent, double skin);

  std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion,
                           const QueryFilter& filter) const override;
  size_t Overlaps(const Capsule& capsule, const QueryFilter& filter,
                  std::span<Contact> contacts) const override;

 private:
  // The other agents are stored a skin thinner, so a capsule that has lost its skin gets it back.
  Capsule Padded(const Capsule& capsule) const;

  double radius_ = 0;
  double skin_ = 0;
  std::vector<Solid> others_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBER_H_
