// Why an agent did what it did, as plain data and in words.
#ifndef FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLANATION_H_
#define FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLANATION_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "foothold/climbing/inspection.h"
#include "foothold/climbing/names.h"
#include "foothold/core/tick.h"
#include "foothold/core/vec.h"
#include "foothold/nav/grid.h"
#include "foothold/nav/path.h"
#include "foothold/nav/roster.h"
#include "foothold/nav/settings.h"
#include "foothold/nav/strategy.h"
#include "reports/inspect/level_report.h"
#include "runtime/nav/scheduling/scheduler.h"

namespace foothold::sim {

// What became of a search.
enum class SearchFate : uint8_t {
  kApplied,
  kNoPath,
  // The rest are discarded.
  kKeptOldPath,
  kGoalChanged,
  kProfileChanged,
  kNoLongerTravelling,
  kSuperseded,
  kOutOfBudget,
  kRepairFailed,
  kNoLongerClear,
  kStoppedByGuard,
  kClosedByMotion,
};

enum class EpisodeOutcome : uint8_t { kDetected, kMissed, kLapsed, kSensorMiss };

// Something that happened to an agent. Which details it has depends on its kind.
struct Happening {
  enum class Kind : uint8_t {
    kNewGoal,  // `place`
    kNewProfile,
    kBecameInvalid,  // `hazard`
    kFlagged,        // `code`: the decision, unless it was a plain flag.
    kFalseAlarm,
    kFlaggedImprovable,
    kRevalidated,
    kFoundBroken,  // `hazard`
    kAskedForSearch,
    kSearchBegun,   // `stamp`
    kSearchEnded,   // `stamp`, `fate`, `expansions`
    kPathApplied,   // `stamp`, `length`
    kPathDropped,   // With none in its place.
    kStopped,       // By the guard, or the mover.
    kEpisodeEnded,  // `outcome`
    kClimbRefused,  // `code`
    kClimbEvent,    // `code`, `action`
    kArrived,
    kLinkFailed,
    kRecovered,      // From a failed link.
    kWaitedTooLong,  // For a link.
    kBecameKnown,    // `hazard`: the path became invalid on a believed map.
    kDeferred,
    kBeganToWait,  // For a hazard to go.
    kWentOn,       // From such a wait, along the same path.
  };

  Tick tick = 0;
  Kind kind = Kind::kNewGoal;
  std::optional<Vec3> place;
  std::optional<nav::Hazard> hazard;
  std::optional<nav::Stamp> stamp;
  std::optional<SearchFate> fate;
  std::optional<int64_t> expansions;
  std::optional<double> length;
  std::optional<EpisodeOutcome> outcome;
  std::optional<std::string> code;
  std::optional<std::string> action;
};

// All that happened to an agent, in order.
struct AgentHistory {
  std::string agent;
  std::vector<Happening> happenings;
  std::optional<reports::Obstruction> obstruction;  // If it ends the run with no path.
};

// The cells that one thing changed on one tick. A cell may have several causes.
struct MapChange {
  enum class What : uint8_t { kAppeared, kVanished, kMoved, kCost, kLinks, kOther };
  enum class Source : uint8_t { kEvent, kChurn, kMotion };

  What what = What::kOther;
  Source source = Source::kMotion;
  std::string body;          // Empty unless it is a body with a name.
  std::optional<int> event;  // Its place in the scenario's list.
  std::vector<nav::Cell> cells;
  int64_t cells_in_region = 0;  // Of `cells`, how many the strategy depends on.
};

struct PathView {
  nav::Stamp stamp;
  Tick applied_at = 0;
  double length = 0;
  double progress = 0;
  nav::Route waypoints;    // From its start.
  size_t legs_behind = 0;  // Less than its number of legs. Includes a link being crossed.
};

struct Episode {
  struct Judgement {
    std::string strategy;
    EpisodeOutcome outcome = EpisodeOutcome::kLapsed;
  };

  Tick since = 0;
  std::optional<Tick> known_at;       // When the believed map first showed a hazard of the path.
  std::optional<Tick> flagged_at;     // By the driver.
  std::optional<Tick> ended_at;       // Absent if the run ended first.
  std::vector<Judgement> judgements;  // The driver's, and then each shadow's.
};

// Something that was asked of an agent's climbing runtime.
struct ClimbAttempt {
  // The script's field, such as "begin". Else "link", or empty for a buffered press.
  std::string step;
  std::string refusal;  // Its code, or empty.
  // If it got as far as a probe: each action's verdict, the candidates' costs and the queries.
  std::optional<climbing::Capture> probe;
};

struct ClimbingView {
  std::vector<ClimbAttempt> attempts;
  // Once the tick is over.
  climbing::Phase phase = climbing::Phase::kIdle;
  std::string action;         // The running action, if any.
  std::string terminal_code;  // Why the last action ended, if it has.
};

// What the believed map had, in a run that has one.
struct BeliefView {
  std::optional<nav::Hazard> hazard;
  int64_t cells_changed = 0;  // On this tick.
  int64_t cells_told = 0;     // Of those, how many the strategy was told of.
};

enum class Revalidation : uint8_t { kNone, kPending, kValid, kBroken, kKnownBroken };

enum class RequestState : uint8_t { kNone, kNoPath, kCoolingDown, kQueued, kInFlight };

struct Explanation {
  std::string agent;
  Tick tick = 0;
  nav::Grid grid;
  std::string strategy;
  std::string flags_when;
  nav::Response response = nav::Response::kRevalidate;  // Or what the strategy decided on.

  // As the strategy judged: after the tick's events, physics and map update.
  Vec3 position;
  nav::Intent intent = nav::Intent::kRest;
  bool on_link = false;
  std::optional<Vec3> goal;  // While it travels.
  uint64_t map_version = 0;
  uint64_t goal_generation = 0;
  uint64_t profile_version = 0;
  std::optional<PathView> path;
  std::vector<MapChange> changes;  // Of the true map.
  std::optional<BeliefView> belief;
  nav::Dependency dependency;     // Of the path.
  bool change_in_region = false;  // One that the strategy was told of.
  bool flagged = false;
  bool flagged_improvable = false;

  // The oracle's verdict, at the same moment.
  std::optional<nav::Hazard> hazard;
  std::optional<Vec3> hazard_place;
  std::optional<Episode> episode;  // The hazard's, or one that ended on this tick.

  Revalidation revalidation = Revalidation::kNone;
  std::vector<Happening> happenings;  // Of this tick.
  // Why the agent asked for the search that began on this tick. If no cause was seen, the request
  // itself.
  std::optional<Happening> search_cause;

  // Once the tick is over.
  RequestState request_state = RequestState::kNone;
  nav::RequestStatus request;
  std::optional<Happening> last_search;  // The latest that has ended.
  std::optional<PathView> new_path;      // Applied on this tick.
  Tick queued_ticks = 0;                 // How long it has waited for its next link.
  bool guard_enabled = true;
  bool held_by_guard = false;
  // The distance along its path at which the guard will hold it, to let a moving body pass.
  std::optional<double> yields_at;
  bool waits_for_hazard = false;
  std::optional<ClimbingView> climbing;  // For an agent with a climbing runtime.
  std::optional<double> holds_at;  // The distance along its path at which it waits for a new path.
  // While it has no path. Only Explain() finds it, since that takes a survey of the whole map.
  std::optional<reports::Obstruction> obstruction;
};

// Explanations for people and for programs. Each text ends with a newline.
std::string ExplanationText(const Explanation& explanation);
std::string ExplanationJson(const Explanation& explanation);

// A line for each tick, or for each stretch of ticks on which the same happened.
std::string HistoryText(const AgentHistory& history);
std::string HistoryJson(const AgentHistory& history);

// One sentence on climbing. Requires an explanation that has `climbing`.
std::string ClimbingConclusion(const Explanation& explanation);
std::vector<std::string> ClimbingLines(const ClimbingView& view);

// The terms that add up to the total cost.
std::vector<std::pair<std::string, int64_t>> NamedTerms(const climbing::Cost& cost);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_EXPLAIN_EXPLANATION_H_
