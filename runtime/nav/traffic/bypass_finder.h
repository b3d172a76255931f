// Finds another route for an agent that is jammed on its own.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_BYPASS_FINDER_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_BYPASS_FINDER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/nav/scheduling/path_acceptor.h"
#include "runtime/nav/traffic/crowd_state.h"
#include "runtime/nav/traffic/detours.h"

namespace foothold::nav {

// A bypass leads to the agent's goal by any walks, drops and links, and meets no agent that stands.
// If an agent that cannot move is in the way, the bypass may meet those that can, who then make
// room. Neither kind leads back into the same jam. One search runs at a time, over as many ticks as
// it needs.
class BypassFinder {
 public:
  // All must outlive the finder.
  BypassFinder(const CollisionWorld& world, CrowdState& crowd, Detours& detours,
               PathAcceptor& acceptor)
      : world_(world), crowd_(crowd), detours_(detours), acceptor_(acceptor) {}

  // Searches for one tick, and gives the agent the route once it is found.
  void Run();

  // The roster must be restored first.
  void Persist(Archive& archive);

 private:
  struct Standing {
    Disc body;
    bool movable = false;  // The route may meet it.

    void Persist(Archive& archive) { archive.Field("body", body).Field("movable", movable); }
  };
  struct Catch {
    Location node;
    Vec3 place;

    void Persist(Archive& archive) { archive.Field("node", node).Field("place", place); }
  };
  struct Attempt {
    AgentId agent = 0;
    uint64_t request = 0;  // Identifies the path that is to be replaced.
    uint64_t map_version = 0;
    Vec3 feet;
    double along = 0;            // Where the bypass ends on that path, unless there are catches.
    std::vector<Catch> catches;  // For a chaser.
    std::vector<Standing> others;
    int64_t expansions = 0;  // Charged so far.

    void Persist(Archive& archive);
  };
  // It follows from the attempt, so a restore runs it again.
  struct Search {
    Search(const NavMap& map, const Attempt& attempt, const Path& path);

    Reservations others;
    LocalQuery query;
    LocalSearch search;
  };

  void Begin(AgentId id);
  bool IsCurrent() const;
  void Deliver(Route route);

  const CollisionWorld& world_;
  CrowdState& crowd_;
  Detours& detours_;
  PathAcceptor& acceptor_;
  std::optional<Attempt> attempt_;
  std::unique_ptr<Search> search_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_BYPASS_FINDER_H_
