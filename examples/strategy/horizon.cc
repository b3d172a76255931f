// A strategy that puts off its checks: it sweeps only the next few metres of a path, and only if
// the map has changed since it last saw them. What comes and goes farther off costs it nothing.
#include <foothold/strategy.h>

#include <memory>
#include <vector>

namespace {

namespace nav = foothold::nav;

class Horizon : public nav::Strategy {
 public:
  explicit Horizon(const nav::StrategyContext& context)
      : map_(context.map), metres_(context.Real("metres")) {}

  // A path is valid when it is applied.
  void OnApplied(nav::AgentId agent, const nav::Path& path) override {
    SeenUntil(agent) = path.length() + metres_;
  }
  void OnDropped(nav::AgentId /*agent*/) override {}

 private:
  void Judge(const nav::Observation& observation) override {
    for (nav::AgentId agent = 0; agent < observation.journeys.size(); ++agent) {
      const auto& [path, progress] = observation.journeys[agent];
      if (!path || (observation.changes.empty() && SeenUntil(agent) >= progress + metres_))
        continue;
      // Twice as far as it must, so that the next sweep can wait.
      SeenUntil(agent) = progress + 2 * metres_;
      const nav::Verdict verdict =
          nav::CheckRemainder(map_, *path, progress, sweeper_, SeenUntil(agent));
      CountChecks(verdict.cells);
      if (verdict.hazard) Flag(agent);
    }
  }

  double& SeenUntil(nav::AgentId agent) {
    if (agent >= seen_until_.size()) seen_until_.resize(agent + 1);
    return seen_until_[agent];
  }

  void PersistOwn(foothold::Archive& archive) override { archive.Field("seen_until", seen_until_); }
  size_t MetadataBytes() const override { return seen_until_.size() * sizeof(double); }

  const nav::NavMap& map_;
  double metres_;
  nav::Sweeper sweeper_;
  std::vector<double> seen_until_;  // By agent: a place along its path.
};

}  // namespace

FOOTHOLD_PLUGIN(registry) {
  registry.Add({
      .name = "horizon",
      .flags_when = "a sweep of the next few metres met a hazard",
      .parameters = {{"metres", nav::Parameter::Type::kReal, 4, 0.1, 1000, "how far it must see"}},
      .make =
          [](const nav::StrategyContext& context) { return std::make_unique<Horizon>(context); },
  });
}
