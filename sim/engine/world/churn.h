// Obstacles that come and go.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_CHURN_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_CHURN_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/nav/grid.h"
#include "foothold/nav/nav_map.h"
#include "runtime/core/random.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/scenario_agents.h"
#include "sim/engine/world/spawner.h"
#include "sim/engine/world/used_floors.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// Tells whether one more box would cut the floor in two, for one profile on a fixed map.
class Connectivity {
 public:
  // `map` must outlive this object.
  Connectivity(const nav::NavMap& map, nav::ProfileId profile);

  // The space that a box takes up.
  struct Box {
    nav::CellRect cells;
    double bottom = 0;
    double top = kInfinity;
  };

  void AddBox(const Box& box) { Cover(box, 1); }
  void RemoveBox(const Box& box) { Cover(box, -1); }

  // Whether the centres around `box` could still reach each other with it there.
  bool Survives(const Box& box);

 private:
  // Calls visit(location) where the body, on that floor's centre, touches `box`.
  template <typename Visit>
  void ForEachCentreNear(const Box& box, Visit visit) const;
  template <typename Visit>
  void ForEachFreeNeighbour(nav::Location from, Visit visit) const;
  void Cover(const Box& box, int change);
  size_t Index(nav::Location at) const {
    return at.layer * map_.grid().size() + map_.grid().Index(at.cell);
  }

  const nav::NavMap& map_;
  nav::ProfileId profile_;
  std::vector<int32_t> cover_;  // By location: the boxes that take its centre.

  std::vector<uint8_t> marks_;  // By location.
  std::vector<nav::Location> rim_;
  std::vector<nav::Location> reached_;
};

// Where obstacles may appear, worked out before the first tick. Sites are drawn uniformly from
// these lists, so a likelier site is listed more often.
struct ChurnSites {
  int side = 1;                        // An obstacle's side, in cells.
  std::vector<nav::Location> corners;  // The floor in the lowest cell of each site.
  std::vector<size_t> doors;           // Indices into World::doors().

  nav::CellRect Square(nav::Cell corner) const {
    return {corner, corner + nav::Cell{side - 1, side - 1}};
  }
};

// Arrivals are a Poisson process and lifetimes are exponential. The schedule depends only on the
// seed and the tick: a box that has to wait for an agent still ends on time.
class Churn {
 public:
  // All must outlive the churn.
  Churn(const scenarios::Scenario& scenario, uint64_t seed, World& world, const nav::Roster& roster)
      : scenario_(scenario),
        spec_(scenario.spec.churn()),
        seed_(seed),
        world_(world),
        spawner_(world.physics(), roster) {}

  // Finds the sites, or says why there is none.
  Status Bind(const ScenarioAgents& scenario_agents);
  void Run(Tick now);

  int64_t scheduled() const { return scheduled_; }
  int64_t left_out() const { return left_out_; }
  int64_t spawns_deferred() const { return boxes_deferred_ + spawner_.deferred(); }

  void Persist(Archive& archive);

 private:
  enum class Effect : uint8_t { kBlock, kOpen, kRaiseCost };

  struct Obstacle {
    Effect effect = Effect::kBlock;
    uint64_t site = 0;
    Tick ends_at = 0;
    BodyHandle box;  // Null while an agent is in the way.

    void Persist(Archive& archive) {
      archive.Field("effect", effect)
          .Field("site", site)
          .Field("ends_at", ends_at)
          .Field("box", box);
    }
  };

  std::optional<Obstacle> Draw(RandomStream& random, Tick now);
  bool IsUsable(const Obstacle& obstacle);
  void Begin(Obstacle& obstacle);
  void End(const Obstacle& obstacle);
  void TryPlace(Obstacle& obstacle);
  nav::CellRect CellsOf(const Obstacle& obstacle) const {
    return sites_.Square(sites_.corners[obstacle.site].cell);
  }
  // It stands on the site's floor, and ends under the next floor that agents use.
  Connectivity::Box BoxOf(const Obstacle& obstacle) const;
  size_t DoorOf(const Obstacle& obstacle) const {
    return world_.doors()[sites_.doors[obstacle.site]].body;
  }

  const scenarios::Scenario& scenario_;
  const v1::Churn& spec_;
  uint64_t seed_;
  World& world_;
  Spawner spawner_;
  double obstacles_per_tick_ = 0;
  std::optional<UsedFloors> floors_;
  ChurnSites sites_;
  std::vector<Connectivity> connectivity_;  // By profile, if the floor must stay connected.

  std::vector<Obstacle> obstacles_;
  int64_t scheduled_ = 0;
  int64_t left_out_ = 0;
  int64_t boxes_deferred_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_CHURN_H_
