// A world with a ground, and one character at the origin that faces +X.
#ifndef FOOTHOLD_TESTS_RUNTIME_CLIMBING_STAGE_H_
#define FOOTHOLD_TESTS_RUNTIME_CLIMBING_STAGE_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/built_in.h"
#include "foothold/climbing/runtime.h"
#include "foothold/geometry/shape_world.h"

namespace foothold::climbing {

inline constexpr double kTick = 1.0 / 60;
inline constexpr double kFootprint = 0.33;

// With the format's defaults for all that is not given, and a hang that touches its wall.
Action Vault();   // 0.4 to 1 m in 36 ticks. It lands 1 m past the top point.
Action Mantle();  // 1.05 to 1.8 m in 48 ticks. It lands 0.5 m past.
Action Grab();    // Up to 4 m in 18 ticks.
Profile ProfileOf(std::vector<Action> actions);
SharedProfile Shared(Profile profile);

class Stage {
 public:
  explicit Stage(Profile profile = ProfileOf({Vault(), Mantle(), Grab()}),
                 const Character& character = {});

  // Bodies get the ids 1, 2 and so on, unless `id` is given.
  BodyHandle Add(const Shape& shape, const Pose& pose, int32_t id = kNoId);
  BodyHandle Box(const Aabb& box, int32_t id = kNoId);
  // One body of several boxes, whose frame is the world's.
  BodyHandle Compound(const std::vector<Aabb>& boxes);
  // 4 m wide, across the character's way.
  BodyHandle Block(double from_x, double to_x, double top, double bottom = 0) {
    return Box({{from_x, -2, bottom}, {to_x, 2, top}});
  }
  // From now on it moves and turns like this before each step.
  void Drive(BodyHandle body, const Vec3& velocity, double yaw_rate = 0);
  void MoveBodies();
  // In the air, and falling.
  void Leap(const Vec3& feet, double vertical_speed = -0.1);

  Context context() { return {world, tick, wanted, look, stamina, conditions}; }
  // These give the code of a refusal, or "".
  std::string_view Begin(std::string_view action = {}) {
    return runtime.Begin(context(), action).code;
  }
  std::string_view Press(Command command) { return runtime.Press(command, tick).code; }
  std::string_view TryStep(const AnimationInput& animation = {});

  // A whole tick as a game does it. Each expects that the capsule ends inside no box.
  void Step(const AnimationInput& animation = {});
  void Run(int ticks);
  // Steps until the action has ended, or reached a hold. Returns the frames.
  std::vector<Frame> Finish();

  // Probes, and gives the reject code of the action.
  std::string_view VerdictOf(std::string_view action);
  // Requires that a probe finds something.
  Move Chosen();

  const Vec3& feet() const { return runtime.body().feet; }
  std::string_view phase() const { return NameOf(runtime.phase()); }
  std::string_view code() const { return NameOf(runtime.terminal_code()); }
  std::string Saved() const;
  // How far the bare capsule is inside the ground or a box. It shares no code with the product.
  double Depth() const;

  ShapeWorld world;
  Runtime runtime;
  Tick tick = 0;
  Vec2 wanted;
  Vec2 look;
  StaminaProvider* stamina = nullptr;
  const ConditionProvider* conditions = nullptr;
  Frame frame;
  std::string events;  // Their kinds, each followed by a space.

 private:
  struct Prop {
    BodyHandle body;
    std::vector<PosedShape> shapes;
  };

  BodyHandle Add(std::vector<PosedShape> shapes, const Pose& pose, int32_t id);

  std::vector<Prop> props_;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_TESTS_RUNTIME_CLIMBING_STAGE_H_
