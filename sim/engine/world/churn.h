// Obstacles that come and go.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_CHURN_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_CHURN_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "foothold/nav/grid.h"
#include "runtime/core/random.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/scenario_agents.h"
#include "sim/engine/world/churn_sites.h"
#include "sim/engine/world/connectivity.h"
#include "sim/engine/world/lifetime.h"
#include "sim/engine/world/patch_replay.h"
#include "sim/engine/world/spawner.h"
#include "sim/engine/world/used_floors.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// Arrivals are a Poisson process, and each kind has its lifetime. The schedule depends only on the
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

  int64_t scheduled() const { return scheduled_ + (replay_ ? replay_->applied() : 0); }
  int64_t left_out() const { return left_out_; }
  int64_t spawns_deferred() const {
    return boxes_deferred_ + spawner_.deferred() + (replay_ ? replay_->deferred() : 0);
  }

  void Persist(Archive& archive);

 private:
  enum class Effect : uint8_t { kBlock, kOpen, kRaiseCost };

  struct Kind {
    std::string name;
    double share = 0;  // Among the boxes.
    Lifetime lifetime;
    ChurnSites sites;
  };

  struct Obstacle {
    Effect effect = Effect::kBlock;
    uint64_t kind = 0;
    uint64_t site = 0;
    Tick ends_at = 0;
    BodyHandle box;  // Null while an agent is in the way.

    void Persist(Archive& archive) {
      archive.Field("effect", effect)
          .Field("site", site)
          .Field("ends_at", ends_at)
          .Field("box", box);
      // It shows in the hash through the box and the end.
      archive.Unhashed("kind", kind);
    }
  };

  Status FindSites(const ScenarioAgents& scenario_agents);
  Status CheckNumber(double obstacles_per_second) const;
  size_t DrawKindOfBox(RandomStream& random) const;
  std::optional<Obstacle> Draw(RandomStream& random, Tick now);
  bool IsUsable(const Obstacle& obstacle);
  void Begin(Obstacle& obstacle);
  void End(const Obstacle& obstacle);
  void TryPlace(Obstacle& obstacle);
  const ChurnSites& SitesOf(const Obstacle& obstacle) const { return kinds_[obstacle.kind].sites; }
  // The sites that it could have had.
  size_t CountSites(const Obstacle& obstacle) const {
    return obstacle.effect == Effect::kOpen ? SitesOf(obstacle).doors.size()
                                            : SitesOf(obstacle).corners.size();
  }
  nav::Location CornerOf(const Obstacle& obstacle) const {
    return SitesOf(obstacle).corners[obstacle.site];
  }
  nav::CellRect CellsOf(const Obstacle& obstacle) const {
    return SitesOf(obstacle).Square(CornerOf(obstacle).cell);
  }
  // It stands on the site's floor, and ends under the next floor that agents use.
  Connectivity::Box BoxOf(const Obstacle& obstacle) const;
  size_t DoorOf(const Obstacle& obstacle) const {
    return world_.doors()[SitesOf(obstacle).doors[obstacle.site]].body;
  }

  const scenarios::Scenario& scenario_;
  const v1::Churn& spec_;
  uint64_t seed_;
  World& world_;
  Spawner spawner_;
  double obstacles_per_tick_ = 0;
  std::optional<UsedFloors> floors_;
  // The first has the churn's own size and lifetime, and serves openings and costs too. The
  // scenario's kinds follow.
  std::vector<Kind> kinds_;
  double total_share_ = 0;
  std::vector<Connectivity> connectivity_;  // By profile, if the floor must stay connected.

  std::optional<PatchReplay> replay_;
  std::vector<Obstacle> obstacles_;
  int64_t scheduled_ = 0;
  int64_t left_out_ = 0;
  int64_t boxes_deferred_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_CHURN_H_
