// A small game that embeds navigation and climbing, without the harness.
#ifndef FOOTHOLD_TESTS_RUNTIME_LINKS_GYM_H_
#define FOOTHOLD_TESTS_RUNTIME_LINKS_GYM_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "foothold/climbing/bake.h"
#include "foothold/climbing/built_in.h"
#include "foothold/geometry/shape_world.h"
#include "foothold/nav/navigator.h"
#include "runtime/links/climbing_driver.h"
#include "runtime/links/link_finder.h"

namespace foothold::links {

// 12 m square. Profile 0 climbs, and profile 1 does not.
class Gym : public ClimberHost, private climbing::StaminaProvider {
 public:
  static constexpr double kTickSeconds = 1.0 / 60;

  struct Options {
    climbing::Profile definitions = climbing::BuiltInProfile();
    double cell_size = 0.25;
    double cost_factor = 1;
    bool solid = true;
    double stamina = 100;  // Of one store that all share.
  };

  explicit Gym(const Options& options);
  Gym() : Gym(Options{}) {}

  // Its frame is the world's.
  BodyHandle AddBox(const Aabb& box);
  // Binds the graph to `body`, which must have that frame.
  climbing::AnchorGraph& AddGraph(BodyHandle body, const climbing::GraphDefinition& graph);
  void Define(const climbing::Profile& definitions);

  // Brings the map up to date. Step() does that too.
  std::span<const nav::CellChange> UpdateMap();
  void Step();
  nav::AgentId Send(const Vec3& start, const Vec3& goal, nav::ProfileId profile = 0);
  const nav::Agent& agent(nav::AgentId id) const { return navigator.roster()[id]; }
  // Returns whether done() came true in time.
  template <typename Done>
  bool RunUntil(Done done, Tick most_ticks = 3000) {
    for (const Tick end = now + most_ticks; !done() && now < end;) Step();
    return done();
  }
  // The actions of one who makes the trip and leaves, each run of one action once. Or "no path", or
  // "stuck".
  std::string Trip(const Vec3& start, const Vec3& goal, nav::ProfileId profile = 0);

  std::vector<nav::Link> Links() const;
  // Expects that each link leads to its end, along its course and in the time that it costs.
  void ExpectEveryLinkToWork();

  Graphs graphs() const override { return graphs_; }
  climbing::Runtime& RuntimeOf(nav::AgentId agent) override;
  climbing::Context ContextOf(nav::AgentId agent, Tick tick) override;
  void Animate(nav::AgentId agent, const climbing::Context& context) override;

  ShapeWorld world;
  nav::NavMap map;
  nav::MapEditor editor;
  LinkFinder finder;
  ClimbingDriver driver;
  nav::Navigator navigator;
  Tick now = 0;
  double stamina;

 private:
  std::string_view id() const override { return "store"; }
  bool CanAfford(double cost) const override { return cost <= stamina; }
  void Charge(double cost) override { stamina -= cost; }

  Options options_;
  std::vector<std::shared_ptr<climbing::AnchorGraph>> graphs_{8};
  std::map<nav::AgentId, climbing::Runtime> runtimes_;
  std::map<nav::AgentId, std::vector<std::string>> actions_;
};

climbing::GraphDefinition Baked(std::vector<climbing::LedgeSource> ledges,
                                std::vector<climbing::LadderSource> ladders = {},
                                int64_t slots = 1);

}  // namespace foothold::links

#endif  // FOOTHOLD_TESTS_RUNTIME_LINKS_GYM_H_
