// A strategy that decides: it waits for an obstacle that is moving or new, since that may soon be
// gone, and goes round one that has stayed.
#include <foothold/strategy.h>

#include <algorithm>
#include <memory>

namespace {

namespace nav = foothold::nav;

class Patient : public nav::StatelessStrategy {
 public:
  explicit Patient(const nav::StrategyContext& context)
      : map_(context.map), patience_ticks_(context.Real("seconds") / context.tick_seconds) {}

 private:
  static constexpr int kTicksBetweenLooks = 10;

  void Judge(const nav::Observation& observation) override {
    if (!observation.changes.empty()) {
      for (nav::AgentId agent = 0; agent < observation.journeys.size(); ++agent)
        Consider(agent, observation);
    } else if (observation.tick % kTicksBetweenLooks == 0) {
      // A wait lasts until the next decision, and an obstacle ages without changing the map.
      for (const nav::AgentId agent : observation.waiting) Consider(agent, observation);
    }
  }

  void Consider(nav::AgentId agent, const nav::Observation& observation) {
    const auto& [path, progress] = observation.journeys[agent];
    if (!path) return;
    const nav::Verdict verdict = nav::CheckRemainder(map_, *path, progress, sweeper_);
    CountChecks(verdict.cells);
    if (!verdict.hazard) return;

    // The hazard is where the footprint meets a blocked cell.
    const foothold::Vec3 place = path->PointAt(verdict.hazard->at);
    const double reach = map_.profile(path->profile()).footprint() + 2 * map_.grid().cell_size;
    const auto may_soon_go = [&](const nav::Obstacle& obstacle) {
      const foothold::Vec3 nearest = Max(obstacle.extent.min, Min(place, obstacle.extent.max));
      return Distance(place, nearest) <= reach &&
             (obstacle.velocity != foothold::Vec3{} ||
              static_cast<double>(obstacle.age(observation.tick)) < patience_ticks_);
    };
    CountChecks(observation.obstacles.size());
    const bool waits = std::ranges::any_of(observation.obstacles, may_soon_go);
    Decide(agent, waits ? nav::Decision::kWait : nav::Decision::kReplan);
  }

  const nav::NavMap& map_;
  double patience_ticks_;
  nav::Sweeper sweeper_;
};

}  // namespace

FOOTHOLD_PLUGIN(registry) {
  registry.Add({
      .name = "patient",
      .flags_when = "a sweep met a hazard; it waits if the obstacle is moving or new",
      .sound = true,
      .parameters = {{"seconds", nav::Parameter::Type::kReal, 2, 0, 1e6, "how long one is new"}},
      .make =
          [](const nav::StrategyContext& context) { return std::make_unique<Patient>(context); },
  });
}
