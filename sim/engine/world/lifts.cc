#include "sim/engine/world/lifts.h"

#include <algorithm>
#include <map>
#include <optional>

#include "sim/engine/translation.h"

namespace foothold::sim {
namespace {

// The places at which a body that begins at `start` stands for a while. `moves` are in order.
std::vector<Vec3> RestsOf(const std::optional<Vec3>& start,
                          const std::vector<const v1::Event*>& moves) {
  std::vector<Vec3> rests;
  if (start) rests.push_back(*start);
  for (size_t i = 0; i < moves.size(); ++i) {
    const v1::Event::Move& move = moves[i]->move();
    // Nobody can ride a jump.
    if (move.duration_ticks() == 0) return {};
    const bool stays =
        i + 1 == moves.size() || moves[i + 1]->tick() > moves[i]->tick() + move.duration_ticks();
    if (stays && std::ranges::count(rests, ToVec3(move.to())) == 0)
      rests.push_back(ToVec3(move.to()));
  }
  return rests;
}

std::vector<Vec3> RestsOf(const v1::Loop& loop) {
  std::vector<Vec3> rests;
  for (const v1::Loop::Stop& stop : loop.stops()) {
    if (stop.rest_seconds() > 0 && std::ranges::count(rests, ToVec3(stop.position())) == 0)
      rests.push_back(ToVec3(stop.position()));
  }
  return rests;
}

}  // namespace

std::vector<links::Lift> ListLifts(const v1::Scenario& spec, const PhysicsWorld& physics) {
  std::map<size_t, std::vector<const v1::Event*>> moves;
  for (const v1::Event& event : spec.events()) {
    if (!event.has_move()) continue;
    if (const std::optional<size_t> body = physics.FindBody(event.move().body()))
      moves[*body].push_back(&event);
  }
  std::vector<links::Lift> lifts;
  const auto add = [&](size_t index, std::vector<Vec3> rests) {
    // A body with more rests than any lift has is wandering.
    if (physics.present(index) && rests.size() >= 2 && rests.size() <= links::Lift::kMostRests)
      lifts.push_back({physics.handle(index), std::move(rests)});
  };
  for (auto& [index, own] : moves) {
    const BodyDefinition& body = physics.body(index);
    if (body.yaw_radians_per_second != 0 || body.guided) continue;
    std::ranges::stable_sort(own, {}, &v1::Event::tick);
    const bool starts_at_rest = body.velocity == Vec3{};
    add(index, RestsOf(starts_at_rest ? std::optional(body.pose.position) : std::nullopt, own));
  }
  for (const v1::Body& body : spec.world().bodies()) {
    if (body.has_loop()) add(*physics.FindBody(body.name()), RestsOf(body.loop()));
  }
  return lifts;
}

}  // namespace foothold::sim
