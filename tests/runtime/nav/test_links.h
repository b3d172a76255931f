// Links for tests, and a driver that knows nothing of climbing.
#ifndef FOOTHOLD_TESTS_RUNTIME_NAV_TEST_LINKS_H_
#define FOOTHOLD_TESTS_RUNTIME_NAV_TEST_LINKS_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/geometry/shape_world.h"
#include "foothold/nav/link_driver.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/navigator.h"

namespace foothold::nav {

// It goes up to the height of its higher end, across, and down. Its id follows from its ends.
Link LinkBetween(const NavMap& map, Location from, Location to, double cost, ProfileId profile = 0,
                 uint64_t generation = 1);

// Carries bodies along their courses. Links with one recipe are one ladder, which takes one agent.
class FakeDriver : public LinkDriver {
 public:
  static constexpr double kStep = 0.05;  // In metres a tick.

  bool Begin(AgentId agent, Tick now, const Link& link) override;
  Progress Step(AgentId agent, Tick now, MoverState& body) override;
  void Abort(AgentId agent, Tick /*now*/) override { rides_.at(agent) = {}; }

  bool carries(AgentId agent) const { return agent < rides_.size() && !rides_[agent].left.empty(); }
  // Its next step fails.
  void Shake(AgentId agent) { rides_.at(agent).shaken = true; }
  const std::vector<AgentId>& admitted() const { return admitted_; }

  void Persist(Archive& archive) { archive.Field("rides", rides_); }

 private:
  struct Ride {
    std::vector<Vec3> left;  // Of its course, from the last.
    std::string ladder;
    bool shaken = false;

    void Persist(Archive& archive) {
      archive.Field("left", left).Field("ladder", ladder).Field("shaken", shaken);
    }
  };

  std::vector<Ride> rides_;  // By agent.
  std::vector<AgentId> admitted_;
};

// 20 m by 10 m, in cells of 0.5 m. East of x = 10 is a terrace 2 m high. Profile 1 is wider.
struct Terrace {
  explicit Terrace(const Settings& settings = {}, const std::string& strategy = "corridor",
                   std::string_view planner = "astar");

  // A ladder between (9.25, y) below and (10.75, y) above, where y = row / 2 + 0.25.
  Link Ladder(int row, bool up, uint64_t generation = 1, ProfileId profile = 0) const;
  void AddLadder(int row);
  AgentId Send(const Vec3& start, const Vec3& goal);
  const Agent& agent(AgentId id) const { return navigator.roster()[id]; }

  std::span<const CellChange> UpdateMap();
  void Step() { navigator.Update(now++, UpdateMap()); }
  // Returns whether done() came true in time.
  template <typename Done>
  bool RunUntil(Done done, Tick most_ticks = 3000) {
    for (const Tick end = now + most_ticks; !done() && now < end;) Step();
    return done();
  }
  bool AllArrived() const;

  ShapeWorld world;
  NavMap map;
  MapEditor editor;
  FakeDriver driver;
  Navigator navigator;
  Tick now = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_TESTS_RUNTIME_NAV_TEST_LINKS_H_
