#include <algorithm>
#include <format>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "reports/inspect/level_output.h"
#include "sim/replay/explain/explanation.h"

namespace foothold::sim {
namespace {

using Lines = std::vector<std::string>;
using reports::Counted;

std::string PointText(const Vec3& at) {
  return std::format("({:.2f}, {:.2f}, {:.2f})", at.x, at.y, at.z);
}

std::string VersionsText(uint64_t map, uint64_t goal, uint64_t profile) {
  return std::format("map {}, goal {}, profile {}", map, goal, profile);
}

std::string StampText(const nav::Stamp& stamp) {
  return std::format("request {}, for {}", stamp.request,
                     VersionsText(stamp.map_version, stamp.goal_generation, stamp.profile_version));
}

std::string HazardText(const nav::Hazard& hazard) {
  using enum nav::Hazard::Kind;
  return std::format("{} {:.2f} m along it",
                     hazard.kind == kBlocked    ? "blocked"
                     : hazard.kind == kCostlier ? "costlier"
                                                : "on a broken link",
                     hazard.at);
}

const char* OutcomeText(EpisodeOutcome outcome) {
  using enum EpisodeOutcome;
  if (outcome == kSensorMiss) return "missed by the sensor";
  return outcome == kDetected ? "detected" : outcome == kMissed ? "missed" : "lapsed";
}

const char* FateText(SearchFate fate) {
  switch (fate) {
    using enum SearchFate;
    case kApplied:
      return "was applied";
    case kNoPath:
      return "found no path";
    case kKeptOldPath:
      return "was discarded, since the old path is valid and no worse";
    case kGoalChanged:
      return "was discarded, since the goal had changed";
    case kProfileChanged:
      return "was discarded, since the profile had changed";
    case kNoLongerTravelling:
      return "was discarded, since the agent had arrived or left";
    case kSuperseded:
      return "was discarded, since it had been called off or replaced";
    case kOutOfBudget:
      return "was discarded, since it met its cap on expansions";
    case kRepairFailed:
      return "was discarded, since it found no way round the broken stretch";
    case kNoLongerClear:
      return "was discarded, since its route was not clear from where the agent stood";
    case kStoppedByGuard:
      return "was discarded, since the guard found its first steps blocked";
    case kClosedByMotion:
      return "was discarded, since a moving body would close its way first";
  }
  return "";
}

std::string HappeningText(const Happening& it) {
  std::string flagged = it.code ? "flagged, with the decision to " + *it.code : "flagged";
  switch (it.kind) {
    using enum Happening::Kind;
    case kNewGoal:
      return "new goal " + PointText(*it.place);
    case kNewProfile:
      return "new profile";
    case kBecameInvalid:
      return "the path became invalid: " + HazardText(*it.hazard);
    case kFlagged:
      return flagged;
    case kFalseAlarm:
      return flagged + ", though the path was valid";
    case kFlaggedImprovable:
      return "flagged as improvable";
    case kRevalidated:
      return "revalidation passed the path";
    case kFoundBroken:
      return "revalidation found the path " + HazardText(*it.hazard);
    case kAskedForSearch:
      return "asked for a search";
    case kSearchBegun:
      return std::format("search {} began", it.stamp->request);
    case kSearchEnded:
      return std::format("search {} took {} and {}", it.stamp->request,
                         Counted(*it.expansions, "expansion"), FateText(*it.fate));
    case kPathApplied:
      return std::format("new path of {:.2f} m", *it.length);
    case kPathDropped:
      return "the path was dropped";
    case kStopped:
      return "stopped at an obstacle";
    case kEpisodeEnded:
      return std::format("the episode ended, {}", OutcomeText(*it.outcome));
    case kClimbRefused:
      return "a climb was refused: " + *it.code;
    case kClimbEvent:
      return *it.action + ": " + *it.code;
    case kArrived:
      return "arrived";
    case kLinkFailed:
      return "the link failed";
    case kRecovered:
      return "found its footing";
    case kWaitedTooLong:
      return "has waited too long for a link";
    case kBecameKnown:
      return "the believed map now shows the path " + HazardText(*it.hazard);
    case kDeferred:
      return "the strategy put off its decision";
    case kBeganToWait:
      return "will wait for the hazard to go";
    case kWentOn:
      return "stopped waiting, and went on along its path";
  }
  return "";
}

bool Happened(const Explanation& why, Happening::Kind kind) {
  return std::ranges::count(why.happenings, kind, &Happening::kind) > 0;
}

std::string CauseOfAsking(const Happening& cause, const Explanation& why) {
  switch (cause.kind) {
    using enum Happening::Kind;
    case kNewGoal:
      return why.intent == nav::Intent::kChase ? "it aimed at its quarry anew"
                                               : "it got a new goal";
    case kNewProfile:
      return "it got a new profile";
    case kFlagged:
    case kFalseAlarm:
      return "its path was flagged, and the response is to replan";
    case kFlaggedImprovable:
      return "its path was flagged as improvable";
    case kFoundBroken:
      return "its path was flagged, and revalidation found it invalid";
    case kSearchEnded:
      return "an earlier search " + std::string(FateText(*cause.fate));
    case kPathDropped:
      return "it left its path, or came to the path's end";
    case kRecovered:
      return "it found its footing, after a link had failed";
    case kWaitedTooLong:
      return "it had waited too long for a link, and wanted another way";
    case kStopped:
      return "it was stopped at an obstacle";
    default:
      return why.path ? "it wanted another way" : "there may be a path now";
  }
}

std::string WhyItSearched(const Explanation& why) {
  if (!why.search_cause) return "it asked before the trace began";
  const Happening& cause = *why.search_cause;
  return (cause.tick == why.tick ? "" : std::format("at tick {} ", cause.tick)) +
         CauseOfAsking(cause, why);
}

std::string WhyNotFlagged(const Explanation& why) {
  using enum nav::Dependency::Scope;
  if (why.belief && why.hazard && !why.belief->hazard)
    return "the hazard on its path is not yet on the believed map";
  if (Happened(why, Happening::Kind::kDeferred)) return "the strategy put off its decision";
  if (why.dependency.scope == kNothing || why.dependency.scope == kUnstated)
    return "the strategy did not flag its path";
  if (why.belief && why.belief->cells_told < why.belief->cells_changed && !why.change_in_region)
    return "it was told of no change in its dependency region, and a notice was lost";
  if (why.belief ? why.belief->cells_changed == 0 : why.changes.empty())
    return "the map did not change, and its path was not flagged";
  return why.change_in_region ? "a change lay in its dependency region, but the strategy did not "
                                "flag the path for it"
                              : "no change lay in its dependency region";
}

std::string WhyItDidNotSearch(const Explanation& why) {
  if (!why.goal) return "it has no goal to travel to";
  if (Happened(why, Happening::Kind::kLinkFailed))
    return "its link failed, and it must find its footing first";
  if (why.on_link && !why.path && why.request_state == RequestState::kNone)
    return "it is still on a link, or falling from one";
  if (why.request_state == RequestState::kInFlight) return "its search is still in flight";
  if (why.request_state == RequestState::kCoolingDown) return "its request waits for the cooldown";
  if (why.request_state == RequestState::kQueued) return "its request waits for its turn";
  if (why.request_state == RequestState::kNoPath)
    return "there was no path, and nothing has opened one";
  if (why.waits_for_hazard) return "it waits for the hazard on its path to go";
  if (why.revalidation == Revalidation::kValid)
    return "its path was flagged, but revalidation passed it";
  if (why.revalidation == Revalidation::kPending)
    return "its path was flagged, and waits for revalidation";
  if (Happened(why, Happening::Kind::kSearchEnded)) return "its search has only now ended";
  return why.path ? WhyNotFlagged(why) : "it has no path to judge";
}

// What became of a request on the tick of a miss is no cause of the miss, so it comes second.
std::string MissConclusion(const Explanation& why) {
  std::string text = std::format(
      "Missed: agent {} {} at tick {}, and the strategy had not flagged its path", why.agent,
      Happened(why, Happening::Kind::kStopped)
          ? (why.guard_enabled ? "was stopped at an obstacle" : "ran into an obstacle")
          : "came to a hazard",
      why.tick);
  if (why.episode)
    text += std::format(", which had been invalid since tick {}", why.episode->since);
  text += '.';
  if (Happened(why, Happening::Kind::kAskedForSearch))
    text += " Only now has it asked for a search.";
  return text;
}

std::string WhenKnown(const Episode& episode) {
  if (!episode.known_at)
    return "The hazard was never on the believed map while the path was in use.";
  return std::format(
      "The agent could first have known at tick {}, {} after the path became invalid.",
      *episode.known_at, Counted(*episode.known_at - episode.since, "tick"));
}

std::string Conclusion(const Explanation& why) {
  if (std::ranges::count(why.happenings, EpisodeOutcome::kSensorMiss, &Happening::outcome) > 0) {
    return std::format(
        "Missed by the sensor: agent {} came to a hazard at tick {}, and could not have known of "
        "it "
        "before.",
        why.agent, why.tick);
  }
  if (std::ranges::count(why.happenings, EpisodeOutcome::kMissed, &Happening::outcome) > 0)
    return MissConclusion(why);
  std::string text = std::format("Agent {} ", why.agent);
  if (Happened(why, Happening::Kind::kSearchBegun)) {
    text += std::format("{} at tick {}: {}.", why.path ? "replanned" : "planned", why.tick,
                        WhyItSearched(why));
  } else if (why.new_path) {
    text += std::format("took a new path at tick {}: {}.", why.tick,
                        Happened(why, Happening::Kind::kSearchEnded)
                            ? "an earlier search ended"
                            : "it needed no search of its own");
  } else {
    text += std::format("did not replan at tick {}: {}.", why.tick, WhyItDidNotSearch(why));
  }
  if (why.hazard && why.episode && why.episode->since < why.tick)
    text += std::format(" The path has been invalid since tick {}.", why.episode->since);
  return text;
}

Lines AgentLines(const Explanation& why) {
  std::string doing = why.goal ? "on its way to " + PointText(*why.goal) : "at rest";
  if (why.on_link) doing += ", crossing a link";
  if (why.queued_ticks > 0)
    doing += ", waiting for a link for " + Counted(why.queued_ticks, "tick");
  if (why.intent == nav::Intent::kSteered) doing = "following its script";
  if (why.intent == nav::Intent::kGone) doing = "where it left the world";
  return {std::format("At {}, {}.", PointText(why.position), doing),
          std::format("Versions: {}.",
                      VersionsText(why.map_version, why.goal_generation, why.profile_version))};
}

Lines PathLines(const std::optional<PathView>& path) {
  if (!path) return {"None."};
  Lines lines = {std::format("{:.2f} m in {}, of which {:.2f} m lie behind it.", path->length,
                             Counted(path->waypoints.size() - 1, "leg"), path->progress),
                 std::format("Applied at tick {}: {}.", path->applied_at, StampText(path->stamp))};
  for (size_t i = 1; i < path->waypoints.size(); ++i) {
    const nav::Waypoint& to = path->waypoints[i];
    if (nav::IsOnFoot(to.travel)) continue;
    lines.push_back(std::format(
        "Leg {} is a {} from {} to {}.", i, to.travel == nav::Travel::kLink ? "link" : "drop",
        PointText(path->waypoints[i - 1].position), PointText(to.position)));
  }
  return lines;
}

std::string CauseText(const MapChange& change) {
  const bool by_churn = change.source == MapChange::Source::kChurn;
  const std::string body = change.body.empty() ? "A body" : "Body '" + change.body + "'";
  const std::string source = change.event ? std::format(", by events[{}]", *change.event)
                             : by_churn   ? ", by churn"
                                          : "";
  switch (change.what) {
    using enum MapChange::What;
    case kAppeared:
      return body + " appeared" + source;
    case kVanished:
      return body + " was removed" + source;
    case kMoved:
      return body + " moved" + source;
    case kCost:
      return "The cost changed" + source;
    case kLinks:
      return "A link appeared, changed or was lost";
    case kOther:
      return "Something nearby changed";
  }
  return "";
}

Lines ChangeLines(const Explanation& why) {
  constexpr size_t kMostListed = 8;
  if (why.changes.empty()) return {"None."};
  std::vector<MapChange> changes = why.changes;
  std::ranges::stable_partition(changes,
                                [](const MapChange& it) { return it.cells_in_region > 0; });
  Lines lines;
  for (const MapChange& change : std::span(changes).first(std::min(kMostListed, changes.size()))) {
    nav::CellRect around;
    for (const nav::Cell cell : change.cells) around = around.With(cell);
    const std::string cells =
        change.cells.size() == 1
            ? std::format("cell ({}, {})", around.min.x, around.min.y)
            : std::format("{} cells from ({}, {}) to ({}, {})", change.cells.size(), around.min.x,
                          around.min.y, around.max.x, around.max.y);
    lines.push_back(
        std::format("{}: {}{}.", CauseText(change), cells,
                    change.cells_in_region > 0
                        ? std::format(", {} in the dependency region", change.cells_in_region)
                        : ""));
  }
  if (changes.size() > kMostListed)
    lines.push_back(std::format("And {} more.", changes.size() - kMostListed));
  return lines;
}

Lines BeliefLines(const Explanation& why) {
  const BeliefView& belief = *why.belief;
  Lines lines = {
      std::format("{} changed on the believed map.", Counted(belief.cells_changed, "cell"))};
  if (belief.cells_told < belief.cells_changed)
    lines.push_back(std::format("The strategy was told of {} of them.", belief.cells_told));
  if (why.path) {
    lines.push_back(belief.hazard ? "There the path is " + HazardText(*belief.hazard) + "."
                                  : "There the path is valid.");
  }
  if (why.episode) lines.push_back(WhenKnown(*why.episode));
  return lines;
}

std::string RegionText(const Explanation& why) {
  using enum nav::Dependency::Scope;
  if (why.dependency.scope == kUnstated) return "It states no dependency region.";
  if (why.dependency.scope == kNothing) return "It has no dependency region.";
  int64_t cells = 0;
  for (const nav::CellRect& it : why.dependency.cells)
    cells += (it.max.x - it.min.x + 1) * (it.max.y - it.min.y + 1);
  return std::format("Its dependency region is {}, and {} change lay in it.",
                     why.dependency.scope == kWholeMap ? "the whole map" : Counted(cells, "cell"),
                     why.change_in_region ? "a" : "no");
}

Lines StrategyLines(const Explanation& why) {
  const std::string rule =
      std::format("{}, which flags a path when: {}.", why.strategy, why.flags_when);
  if (!why.path) return {rule, "It had no path to judge."};
  return {rule, RegionText(why),
          why.flagged              ? "It flagged the path."
          : why.flagged_improvable ? "It flagged the path as improvable."
                                   : "It did not flag the path."};
}

std::string ResponseText(const Explanation& why) {
  switch (why.revalidation) {
    using enum Revalidation;
    case kPending:
      return "Revalidation waits for its budget of cells.";
    case kValid:
      return "Revalidation passed the path.";
    case kKnownBroken:
      return "The path is known to be broken already.";
    case kBroken:
      if (why.response == nav::Response::kWait)
        return "Revalidation found the path invalid, and the agent waits for the hazard to go.";
      return std::format("Revalidation found the path invalid, and asked for a {}.",
                         why.response == nav::Response::kRepair ? "repair" : "search");
    case kNone:
      break;
  }
  return why.flagged ? "A search is asked for at once, without revalidation." : "None was due.";
}

Lines RequestLines(const Explanation& why) {
  const nav::RequestStatus& request = why.request;
  Lines lines;
  if (request.in_flight) {
    lines.push_back(std::format("In flight since tick {}, {} after {}: {}.", request.begun_at,
                                request.solved ? "waiting out its latency" : "still searching",
                                Counted(request.expansions, "expansion"),
                                StampText(*request.in_flight)));
  }
  if (request.asked_at) {
    std::string state = request.danger ? "queued, as urgent" : "queued";
    if (why.request_state == RequestState::kCoolingDown)
      state = std::format("cooling down until tick {}", request.may_start_at);
    if (request.in_flight) state = "behind the one in flight";
    lines.push_back(std::format("A request of tick {} is {}.", *request.asked_at, state));
  }
  if (lines.empty()) lines.emplace_back("None is waiting or in flight.");
  if (why.last_search)
    lines.push_back(
        std::format("At tick {}, {}.", why.last_search->tick, HappeningText(*why.last_search)));
  if (why.holds_at)
    lines.push_back(std::format(
        "Until {}, it goes no farther than {:.2f} m along this one.",
        why.waits_for_hazard ? "the hazard goes or it has a new path" : "it has a new path",
        *why.holds_at));
  return lines;
}

std::string GuardText(const Explanation& why) {
  const bool stopped = Happened(why, Happening::Kind::kStopped);
  if (!why.guard_enabled) return stopped ? "Off. The agent ran into an obstacle." : "Off.";
  if (stopped) return "The agent was stopped at an obstacle on its path.";
  if (why.yields_at && !why.held_by_guard) {
    return std::format(
        "It keeps the agent within {:.2f} m along its path, out of a moving body's way.",
        *why.yields_at);
  }
  return why.held_by_guard ? "It still holds the agent before an obstacle."
                           : "It did not stop the agent.";
}

Lines OracleLines(const Explanation& why) {
  Lines lines = {!why.path ? "There was no path to judge."
                 : Happened(why, Happening::Kind::kFalseAlarm)
                     ? "The path is valid, so the flag is a false alarm."
                     : "The path is valid."};
  if (why.on_link && why.path) lines.emplace_back("The link that it is on counts as behind it.");
  if (why.hazard) {
    lines = {std::format("The path is invalid: {}, at {}, {:.2f} m ahead.", HazardText(*why.hazard),
                         PointText(*why.hazard_place), why.hazard->at - why.path->progress)};
    if (!why.episode)
      lines.emplace_back("Its episode is not scored, or ended before the trace began.");
  }
  if (!why.episode) return lines;
  const Episode& episode = *why.episode;
  lines.push_back(std::format(
      "The episode lasts from tick {} to {}.", episode.since,
      episode.ended_at ? std::format("tick {}", *episode.ended_at) : "the end of the run"));
  for (const Episode::Judgement& it : episode.judgements) {
    const bool drives = &it == &episode.judgements.front();
    lines.push_back(std::format(
        "For {}{}: {}{}.", drives ? "" : "the shadow ", it.strategy, OutcomeText(it.outcome),
        drives && episode.flagged_at ? std::format(" at tick {}", *episode.flagged_at) : ""));
  }
  return lines;
}

void AddSection(std::string_view title, const Lines& lines, std::string& text) {
  constexpr size_t kTitleWidth = 10;
  for (const std::string& line : lines) {
    text.append(title).append(kTitleWidth - std::min(kTitleWidth, title.size()), ' ');
    text.append(reports::Printable(line)) += '\n';
    title = "";
  }
}

}  // namespace

std::string ExplanationText(const Explanation& explanation) {
  // A script has no path, and so nothing else to explain.
  const bool only_climbs = explanation.climbing && explanation.intent == nav::Intent::kSteered;
  std::string text =
      reports::Printable(only_climbs ? ClimbingConclusion(explanation) : Conclusion(explanation)) +
      "\n\n";
  AddSection("Agent", AgentLines(explanation), text);
  if (explanation.climbing) AddSection("Climbing", ClimbingLines(*explanation.climbing), text);
  if (only_climbs) return text;
  AddSection("Path", PathLines(explanation.path), text);
  AddSection("Changes", ChangeLines(explanation), text);
  if (explanation.belief) AddSection("Belief", BeliefLines(explanation), text);
  AddSection("Strategy", StrategyLines(explanation), text);
  AddSection("Response", {ResponseText(explanation)}, text);
  AddSection("Request", RequestLines(explanation), text);
  if (explanation.new_path) AddSection("New path", PathLines(explanation.new_path), text);
  AddSection("Guard", {GuardText(explanation)}, text);
  AddSection("Oracle", OracleLines(explanation), text);
  if (explanation.obstruction)
    AddSection("No path", ObstructionLines(*explanation.obstruction), text);
  return text;
}

std::string HistoryText(const AgentHistory& history) {
  struct Stretch {
    Tick first = 0;
    Tick last = 0;
    Lines what;
  };
  std::vector<Stretch> ticks;
  for (const Happening& happening : history.happenings) {
    if (ticks.empty() || ticks.back().last != happening.tick)
      ticks.push_back({happening.tick, happening.tick});
    ticks.back().what.push_back(HappeningText(happening));
  }
  std::vector<Stretch> stretches;
  for (Stretch& tick : ticks) {
    if (!stretches.empty() && stretches.back().last + 1 == tick.first &&
        stretches.back().what == tick.what) {
      stretches.back().last = tick.last;
    } else {
      stretches.push_back(std::move(tick));
    }
  }
  if (stretches.empty())
    return reports::Printable("Nothing happened to agent " + history.agent) + ".\n";
  std::string text;
  AddSection("tick", {"agent " + history.agent}, text);
  for (const auto& [first, last, what] : stretches)
    AddSection(first == last ? std::to_string(first) : std::format("{}-{} ", first, last), what,
               text);
  if (history.obstruction) AddSection("No path", ObstructionLines(*history.obstruction), text);
  return text;
}

}  // namespace foothold::sim
