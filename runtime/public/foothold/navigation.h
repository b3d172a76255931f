// NavWorld takes a game's agents to their goals through a changing world. docs/embedding.md is the
// guide, and examples/embedding has whole programs.
//
//   Result<NavWorld> navigation = NavWorld::Create({.world = &world, .grid = grid});
//   const AgentHandle guard = *navigation->AddAgent({.feet = {1, 5, 0}});
//   if (!navigation->GoTo(guard, {19, 5, 0}).ok()) ...
//
//   // On each tick, once the world has moved:
//   for (const Event& event : navigation->Step()) ...
//   world.ClearChanges();
//
// Lengths are in metres, and Z is up. No call throws. A call that returns an Error has changed
// nothing. Besides the codes that it names, any call may return:
//
//   nav.invalid_value  An argument is out of range. The error's `where` names it.
//   nav.stale_handle   The agent was removed, or belongs to another NavWorld.
//   nav.busy           The call would change something, and comes from a callback within Step().
//
// Use a NavWorld from one thread at a time, const calls included. The game's own callbacks must not
// throw, and a custom strategy must keep the contract in strategy.h.
//
// Promised: everything in this file; CollisionWorld, ShapeWorld and its shapes, and the mover;
// Profile, Settings, Knowledge, Event, Abilities, Lift and ClimberHost; and for editing a map
// yourself NavMap, MapEditor, Surveyor, StrategyRegistry, MakePlanner, and of Navigator its orders,
// its stages and each agent's body, stride, journey and arrival.
#ifndef FOOTHOLD_NAVIGATION_H_
#define FOOTHOLD_NAVIGATION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/built_in.h"
#include "foothold/core/result.h"
#include "foothold/geometry/shape_world.h"
#include "foothold/links/abilities.h"
#include "foothold/links/climber_host.h"
#include "foothold/links/lift.h"
#include "foothold/nav/event.h"
#include "foothold/nav/knowledge.h"
#include "foothold/nav/navigator.h"
#include "foothold/nav/registry.h"
#include "foothold/nav/surveyor.h"

namespace foothold::nav {

struct FirstMap;

struct NavWorldDefinition {
  // Required, and must outlive the NavWorld. Clear its feed of changes after each Step(). A shape
  // is solid on the map unless the `body.filter` of every profile leaves it out.
  const CollisionWorld* world = nullptr;
  // The area that the map covers: 1 to 8,192 cells a side. A cell about as wide as an agent's
  // radius suits most levels.
  Grid grid;
  // The kinds of agent. A ProfileId is an index into this list.
  std::vector<Profile> profiles = {Profile{}};
  // The cost of a metre in each cell, in the order of Grid::Index(). Empty means 1 everywhere.
  std::vector<double> costs;
  Settings settings;

  // How stale paths are noticed: a strategy of docs/strategies.md other than `oracle`, with any
  // parameters, such as "chunk:size=8".
  std::string strategy = "corridor";
  std::optional<StrategyInfo> custom_strategy;  // If set, it is used in place of `strategy`.
  std::string planner = "astar";                // A name from docs/planners.md.
  PlannerSettings planner_settings;

  // If set, Step() hands each search to this function, and takes the result in the first Step()
  // after the task has ended. At most `settings.budget.workers` tasks are out at once. A result is
  // checked against the agent's latest order and the present map, however late it comes. Runs then
  // depend on the threads' timing, and so do not repeat exactly.
  SearchRunner run_search;

  // The profiles that climb, at most one entry each. Their paths then use vaults, mantles, ledges,
  // and the routes of `anchor_graphs`, such as ladders.
  std::vector<links::Abilities> climbers;
  std::vector<std::shared_ptr<climbing::AnchorGraph>> anchor_graphs;
  // For a game that owns its climbers' runtimes. The host then lists the graphs too, so
  // `anchor_graphs` must be empty. It must outlive the NavWorld.
  links::ClimberHost* climber_host = nullptr;

  // NavWorlds with different ids refuse each other's handles.
  uint32_t id = 1;

  // If set, agents plan on a believed map, which learns of changes late or only in part.
  std::optional<Knowledge> knowledge;
  std::vector<links::Lift> lifts;  // Every profile that fits on one may ride it.

  // Not promised. If set, the map is built once for all the NavWorlds that are given this.
  FirstMap* first_map = nullptr;
};

struct AgentDefinition {
  ProfileId profile = 0;
  Vec3 feet;  // The agent comes to stand on any floor within a step of this point.
  double heading_radians = 0;
  // The game moves the agent. Before each Step() it calls SetPosition(), and afterwards it moves
  // the agent by the status's `safe_velocity`. On a link the NavWorld moves the agent itself, and
  // the game copies the status's `feet`.
  bool own_mover = false;
};

struct AgentStatus {
  enum class Activity : uint8_t {
    kIdle,  // It has no order.
    kWaitingForPath,
    kFollowingPath,  // Also while it waits for another agent, or for a better path.
    kQueuedForLink,
    kOnLink,
    kArrived,
    kNoPath,       // See `no_path_reason`. It sets out by itself when a way opens.
    kPathInvalid,  // It cannot finish the path from SetPath().
    kSteered,
  };

  Activity activity = Activity::kIdle;
  NoPathReason no_path_reason = NoPathReason::kNoWay;
  ProfileId profile = 0;
  Vec3 feet;
  Vec3 velocity;  // Zero while the game's own mover moves the agent.
  double heading_radians = 0;
  bool grounded = false;
  Vec3 goal;
  double distance_left = 0;  // Along the path, or 0 without one.
  // With `own_mover`: a velocity that follows the path for one tick, and meets no shape. It avoids
  // other agents as exactly as the game's mover follows it.
  Vec2 safe_velocity;
  // It has a path, but cannot get past other agents. It goes on by itself when a way opens.
  bool jammed = false;
  // Its path is blocked, and it waits for the obstacle to go.
  bool waits_for_obstacle = false;

  bool operator==(const AgentStatus&) const = default;
};

// Looks at a NavWorld between the stages of one Step().
class StepObserver {
 public:
  virtual ~StepObserver() = default;

  // The map is up to date for this tick, and `changes` are the cells that differ.
  virtual void OnMapUpdated(std::span<const CellChange> /*changes*/) {}
  // The strategy has flagged the paths that may be stale.
  virtual void OnDetected(std::span<const CellChange> /*changes*/, const Flags& /*flags*/) {}
  // Flagged paths have been checked, and searches asked for.
  virtual void OnResponded() {}
  // The tick's searches are done, and the agents are about to move. This callback alone may call
  // Steer() and Carry().
  virtual void OnPlanned() {}
};

class NavWorld {
 public:
  // Builds the map from the world as it is now. Errors: nav.unknown_strategy, nav.unknown_planner.
  static Result<NavWorld> Create(NavWorldDefinition definition);
  // A NavWorld that was moved from may only be destroyed or assigned to.
  NavWorld(NavWorld&& other) noexcept;
  NavWorld& operator=(NavWorld&& other) noexcept;
  // Does not wait for search tasks. Tasks that are still out end early when they are run.
  ~NavWorld();

  // One tick of `settings.tick_seconds`: updates the map, checks paths, searches, and moves the
  // agents. Returns the tick's events in the order that they happened, valid until the next Step()
  // or Load(). A call from within a Step() does nothing.
  std::span<const Event> Step(StepObserver* observer = nullptr);
  // How many ticks have been stepped.
  Tick ticks() const;

  // Agents.

  // Errors: nav.too_many_agents, beyond 1,048,576 at once or 4 billion in all.
  Result<AgentHandle> AddAgent(const AgentDefinition& definition);
  // The agent's chasers stop. Its `slot` may go to a later agent, but its handle never does.
  Status RemoveAgent(AgentHandle agent);
  // In the order of their slots.
  std::vector<AgentHandle> agents() const;
  Result<AgentStatus> StatusOf(AgentHandle agent) const;
  // What is left of the agent's path, from where it stands. Empty if it has none.
  Result<Route> PathOf(AgentHandle agent) const;
  // The pose of an agent on a link, for animation and SolveHands(). Null unless a climbing
  // action moved it in the last Step(): so also on the walked parts of a link, straight after
  // Load(), and with a `climber_host`. Valid until the next call that is not const.
  const climbing::Frame* ClimbingFrameOf(AgentHandle agent) const;

  // Orders. Each replaces the agent's last order, and repeating a GoTo(), Chase() or Stop() that is
  // under way changes nothing. An agent on a link first goes on to the link's end.

  // The goal may lie up to a step above or below the floor. A goal that cannot be reached is no
  // error: the agent reports Event::Kind::kNoPath.
  Status GoTo(AgentHandle agent, const Vec3& goal);
  // The agent arrives when it is within 0.5 m of the quarry's body.
  Status Chase(AgentHandle agent, AgentHandle quarry);
  Status Stop(AgentHandle agent);
  // The agent walks from where it stands through `points`, such as another planner's, and never
  // searches. If the path becomes blocked, it stops short and reports Event::Kind::kPathInvalid.
  // Costs play no part. Errors: those of CheckPath(), on the map as of the last Step().
  Status SetPath(AgentHandle agent, std::span<const Vec3> points);

  // These two keep the agent's order. A path from SetPath() becomes invalid if the new profile does
  // not fit along it, or the agent is off it. With any other order the agent replans.

  Status SetProfile(AgentHandle agent, ProfileId profile);
  // With `own_mover`: says where the agent is now. It is off its path if it is more than its radius
  // from it, or on another floor. On a link the call has no effect. Any other agent is teleported,
  // and leaves a link at once, with no event.
  Status SetPosition(AgentHandle agent, const Vec3& feet);

  // Players. A steered agent has no path, but other agents avoid it and can chase it.
  // Errors: nav.wrong_control, for an agent with `own_mover`, or for moving one that is not
  // steered.

  // The agent leaves any link at once, and stays steered until it is given another order. Call
  // Steer() or Carry() once a tick.
  Status SetSteered(AgentHandle agent);
  // Moves the agent at once, for one tick, but not into walls or other agents.
  Status Steer(AgentHandle agent, Vec2 wanted_velocity, bool jump = false);
  // Says where the game, or a climbing::Runtime, has moved the agent, and its capsule now.
  Status Carry(AgentHandle agent, const MoverState& body, const MoveResult& move,
               const MoverSettings& shape);

  // The map. Shapes come from the world, and need no call here.

  // From the next Step(), a metre in those cells costs `cost`, from 1e-6 to 1e12. Cells outside the
  // grid are ignored. Grid::CellAt() gives the cell at a point.
  Status SetCost(const CellRect& cells, double cost);
  // The cost that was last set, or 1 outside the grid.
  double cost(Cell cell) const;
  // From the next Step(), climbers use the graph's routes, until it is released.
  Status AddAnchorGraph(std::shared_ptr<climbing::AnchorGraph> graph);
  // The map that agents plan on, as of the last Step(). Valid until Load().
  const NavMap& map() const;

  // Questions without an agent. They read the map as of the last Step(), take no account of other
  // agents, and are answered at once, outside any budget.

  // Errors: nav.no_path_from_start, nav.no_path_to_goal, nav.no_path_between.
  Result<Route> FindPath(ProfileId profile, const Vec3& start, const Vec3& goal) const;
  // Whether FindPath() would find a path. After the first call on a version of the map, it is
  // quick.
  Result<bool> Connects(ProfileId profile, const Vec3& start, const Vec3& goal) const;
  // The place on the floor at `point` if the profile fits there, or else the nearest centre of a
  // cell where it does. Errors: nav.no_standable_point, if none is within `max_distance`.
  Result<Vec3> NearestStandable(ProfileId profile, const Vec3& point, double max_distance) const;
  // Whether the profile can walk straight from each point to the next. A point may lie up to a step
  // above or below the floor. The error's `where` is the end of the first bad leg, such as
  // "points[2]". Errors: nav.leg_off_map, nav.leg_without_floor, nav.leg_blocked.
  Status CheckPath(ProfileId profile, std::span<const Vec3> points) const;

  // Saving. The game saves and restores its own world and anchor graphs.

  // A binary document with a version and a checksum. Every later release of Foothold loads it.
  Result<std::string> Save() const;
  enum class Resumption : uint8_t {
    // The build, the definition and the world were as saved, so the run goes on as it would have.
    kExact,
    // One of those differed. Agents have their handles, places and orders, and find new paths. An
    // agent that had arrived is idle, and one that was on a link is at an end of that link. A
    // believed map starts afresh, from the world as it is.
    kReplanned,
  };
  // Handles that were issued after the save mean nothing afterwards: forget them.
  // Restore the world first. Requires a NavWorld with no agents, and with the saved grid, id and
  // at least the saved profiles. Errors: nav.not_empty, save.damaged, save.newer, save.mismatch.
  Result<Resumption> Load(std::string_view document);

  // For tools that look inside, such as the simulator.

  // Valid until Load().
  const Navigator& navigator() const;
  // The map that follows the world at once, which is map() without `knowledge`. Also valid until
  // Load(). Its changes are those of the last Step().
  const NavMap& true_map() const;
  std::span<const CellChange> true_changes() const;
  // Each must outlive the NavWorld, and is forgotten by Load(). Observers must change nothing.
  void WatchPaths(PathObserver& observer);
  void WatchSearches(SearchObserver& observer);
  void WatchStrategy(StrategyCallObserver& observer);
  // The steps of links that have been tried out: the work of finding links.
  int64_t link_checks() const;
  // Saves or hashes all state, or restores it into a NavWorld that was made in the same way, over
  // the world as it was then. Unlike Save(), only the same build can read the bytes.
  void Persist(Archive& archive);

 private:
  struct State;

  explicit NavWorld(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAVIGATION_H_
