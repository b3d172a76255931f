// How a link is crossed. The finder validates the same steps that the driver later takes.
#ifndef FOOTHOLD_RUNTIME_LINKS_LINK_STEPS_H_
#define FOOTHOLD_RUNTIME_LINKS_LINK_STEPS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/links/abilities.h"
#include "foothold/motion/mover.h"

namespace foothold::links {

struct LinkStep {
  enum class Kind : uint8_t {
    kWalk,     // Straight to `place`, and down to the floor there.
    kStepOff,  // The same, but it ends in the air.
    kBegin,    // `action`, as a probe toward `heading` finds it.
    kCatch,    // The same, as soon as it can be begun in a fall.
    kGrab,     // `action`, from the floor to `node`.
    kCross,    // `action`, over an edge to `node`.
    kClimbUp,
    kLetGo,
    kJump,  // Straight up by `rise`, facing `heading`. It ends as the body begins to fall.
  };

  // Whether the mover takes this step, and not the climbing runtime.
  bool walks() const {
    return kind == Kind::kWalk || kind == Kind::kStepOff || kind == Kind::kJump;
  }
  void Persist(Archive& archive);

  Kind kind = Kind::kWalk;
  Vec2 place;
  double heading = 0;
  double rise = 0;
  std::string action;
  std::string node;
};

struct LinkSteps {
  // Unset if the bytes are not an encoded LinkSteps.
  static std::optional<LinkSteps> Decode(std::string_view bytes);
  std::string Encode() const;

  // Null if the graph is absent, or has no such node now.
  climbing::NodeRef NodeOf(const LinkStep& step, Graphs graphs) const;
  void Persist(Archive& archive);

  uint64_t graph = 0;  // The index of the graph that has the steps' nodes.
  std::vector<LinkStep> steps;
  double stamina = 0;  // The total cost of the steps.
};

// False for the null body.
bool IsMoving(const CollisionWorld& world, BodyHandle body);

// One tick of a step that walks.
enum class WalkStatus : uint8_t { kWalking, kArrived, kStopped };
WalkStatus WalkOn(const CollisionWorld& world, const nav::Profile& profile, const LinkStep& step,
                  double seconds, MoverState& body);

// Returns `body` turned to the step's heading, and moving at its walking speed.
MoverState BodyAtActionStart(MoverState body, const nav::Profile& profile, const LinkStep& step);

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_LINK_STEPS_H_
