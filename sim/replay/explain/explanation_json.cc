#include <array>
#include <optional>
#include <string>
#include <vector>

#include "reports/format/json.h"
#include "reports/inspect/level_output.h"
#include "sim/replay/explain/explanation.h"

namespace foothold::sim {
namespace {

using reports::Json;

// `keys` are in the order of the enum's values, of which `kLast` is the last.
template <auto kLast, typename... Keys>
Json KeyOf(decltype(kLast) value, Keys... keys) {
  static_assert(sizeof...(keys) == static_cast<size_t>(kLast) + 1, "each value has a key");
  return std::array<const char*, sizeof...(keys)>{keys...}.at(static_cast<size_t>(value));
}

Json ToJson(Happening::Kind it) {
  return KeyOf<Happening::Kind::kWentOn>(
      it, "new_goal", "new_profile", "became_invalid", "flagged", "false_alarm",
      "flagged_improvable", "revalidated", "found_broken", "asked_for_search", "search_begun",
      "search_ended", "path_applied", "path_dropped", "stopped", "episode_ended", "climb_refused",
      "climb_event", "arrived", "link_failed", "recovered", "waited_too_long", "became_known",
      "deferred", "began_to_wait", "went_on");
}
Json ToJson(SearchFate it) {
  return KeyOf<SearchFate::kClosedByMotion>(
      it, "applied", "no_path", "kept_old_path", "goal_changed", "profile_changed",
      "no_longer_travelling", "superseded", "out_of_budget", "repair_failed", "no_longer_clear",
      "stopped_by_guard", "closed_by_motion");
}
Json ToJson(EpisodeOutcome it) {
  return KeyOf<EpisodeOutcome::kSensorMiss>(it, "detected", "missed", "lapsed", "sensor_miss");
}
Json ToJson(Revalidation it) {
  return KeyOf<Revalidation::kKnownBroken>(it, "none", "pending", "valid", "broken",
                                           "known_broken");
}
Json ToJson(RequestState it) {
  return KeyOf<RequestState::kInFlight>(it, "none", "no_path", "cooling_down", "queued",
                                        "in_flight");
}
Json ToJson(MapChange::What it) {
  return KeyOf<MapChange::What::kOther>(it, "appeared", "vanished", "moved", "cost", "links",
                                        "other");
}
Json ToJson(MapChange::Source it) {
  return KeyOf<MapChange::Source::kMotion>(it, "event", "churn", "motion");
}
Json ToJson(nav::Response it) {
  return KeyOf<nav::Response::kWait>(it, "revalidate", "replan", "repair", "wait");
}
Json ToJson(nav::Intent it) {
  return KeyOf<nav::Intent::kGone>(it, "rest", "goal", "chase", "script", "gone");
}
Json ToJson(nav::Travel it) {
  return KeyOf<nav::Travel::kApproach>(it, "walk", "drop", "link", "approach");
}
Json ToJson(nav::Hazard::Kind it) {
  return KeyOf<nav::Hazard::Kind::kCostlier>(it, "blocked", "broken_link", "costlier");
}
Json ToJson(nav::Dependency::Scope it) {
  return KeyOf<nav::Dependency::Scope::kWholeMap>(it, "unstated", "nothing", "cells", "whole_map");
}

Json ToJson(double number) { return number; }
Json ToJson(int64_t number) { return number; }
Json ToJson(const std::string& text) { return text; }
Json ToJson(int number) { return number; }
Json ToJson(const Vec3& at) { return {{"x", at.x}, {"y", at.y}, {"z", at.z}}; }
Json ToJson(nav::Cell cell) { return Json::array({cell.x, cell.y}); }
Json ToJson(const nav::CellRect& cells) {
  return {{"min", ToJson(cells.min)}, {"max", ToJson(cells.max)}};
}
Json ToJson(const nav::Hazard& hazard) {
  return {{"kind", ToJson(hazard.kind)}, {"at", hazard.at}};
}
Json ToJson(const nav::Waypoint& it) {
  Json object = {{"position", ToJson(it.position)}, {"travel", ToJson(it.travel)}};
  if (it.travel == nav::Travel::kLink)
    object["link"] = {{"id", std::to_string(it.link.id)},
                      {"generation", std::to_string(it.link.generation)}};
  return object;
}
Json ToJson(const nav::Stamp& stamp) {
  return {{"request", stamp.request},
          {"map_version", stamp.map_version},
          {"goal_generation", stamp.goal_generation},
          {"profile_version", stamp.profile_version}};
}
Json ToJson(const Episode::Judgement& it) {
  return {{"strategy", it.strategy}, {"outcome", ToJson(it.outcome)}};
}
Json ToJson(const Happening& happening);
Json ToJson(const MapChange& change);
Json ToJson(const PathView& path);
Json ToJson(const Episode& episode);
Json ToJson(const ClimbAttempt& attempt);
Json ToJson(const ClimbingView& view);
Json ToJson(const BeliefView& view);

template <typename T>
Json ToJson(const std::optional<T>& value) {
  return value ? ToJson(*value) : Json();
}

template <typename T>
Json ToJson(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(ToJson(item));
  return list;
}

Json ToJson(const Happening& happening) {
  Json object = {{"tick", happening.tick}, {"kind", ToJson(happening.kind)}};
  const auto add = [&](const char* key, const auto& detail) {
    if (detail) object[key] = ToJson(*detail);
  };
  add("place", happening.place);
  add("hazard", happening.hazard);
  add("stamp", happening.stamp);
  add("fate", happening.fate);
  add("expansions", happening.expansions);
  add("length", happening.length);
  add("outcome", happening.outcome);
  add("code", happening.code);
  add("action", happening.action);
  return object;
}

Json ToJson(const MapChange& change) {
  return {{"what", ToJson(change.what)},   {"source", ToJson(change.source)},
          {"body", change.body},           {"event", ToJson(change.event)},
          {"cells", ToJson(change.cells)}, {"cells_in_region", change.cells_in_region}};
}

Json ToJson(const PathView& path) {
  return {{"stamp", ToJson(path.stamp)},
          {"applied_at", path.applied_at},
          {"length", path.length},
          {"progress", path.progress},
          {"waypoints", ToJson(path.waypoints)}};
}

Json ToJson(const Episode& episode) {
  return {{"since", episode.since},
          {"known_at", ToJson(episode.known_at)},
          {"flagged_at", ToJson(episode.flagged_at)},
          {"ended_at", ToJson(episode.ended_at)},
          {"outcome", ToJson(episode.judgements.front().outcome)},
          {"judgements", ToJson(episode.judgements)}};
}

Json ToJson(const ClimbAttempt& attempt) {
  Json object = {{"step", attempt.step}, {"refusal", attempt.refusal}, {"probe", nullptr}};
  if (!attempt.probe) return object;
  Json& probe = object["probe"] = {{"chosen", attempt.probe->chosen},
                                   {"verdicts", Json::object()},
                                   {"candidates", Json::array()}};
  for (const auto& [action, verdict] : attempt.probe->verdicts)
    probe["verdicts"][action] = NameOf(verdict);
  for (const climbing::Capture::Option& option : attempt.probe->candidates) {
    Json cost = {{"total", option.cost.total}};
    for (const auto& [name, value] : NamedTerms(option.cost)) cost[name] = value;
    probe["candidates"].push_back({{"action", option.action_id},
                                   {"end", ToJson(option.end)},
                                   {"refusal", option.refusal},
                                   {"cost", cost}});
  }
  return object;
}

Json ToJson(const ClimbingView& view) {
  return {{"attempts", ToJson(view.attempts)},
          {"terminal_code", view.terminal_code},
          {"phase", NameOf(view.phase)},
          {"action", view.action}};
}

Json ToJson(const BeliefView& view) {
  return {{"hazard", ToJson(view.hazard)},
          {"cells_changed", view.cells_changed},
          {"cells_told", view.cells_told}};
}

Json RequestJson(const Explanation& why) {
  const nav::RequestStatus& request = why.request;
  Json object = {{"state", ToJson(why.request_state)},
                 {"waiting", nullptr},
                 {"in_flight", nullptr},
                 {"last_search", ToJson(why.last_search)},
                 {"holds_at", ToJson(why.holds_at)},
                 {"waits_for_hazard", why.waits_for_hazard}};
  if (request.asked_at) {
    object["waiting"] = {{"asked_at", *request.asked_at},
                         {"urgent", request.danger},
                         {"may_start_at", request.may_start_at}};
  }
  if (request.in_flight) {
    object["in_flight"] = {{"stamp", ToJson(*request.in_flight)},
                           {"begun_at", request.begun_at},
                           {"expansions", request.expansions},
                           {"solved", request.solved}};
  }
  return object;
}

}  // namespace

std::string ExplanationJson(const Explanation& explanation) {
  const Explanation& why = explanation;
  return reports::JsonText({
      {"agent", why.agent},
      {"tick", why.tick},
      {"grid",
       {{"columns", why.grid.columns},
        {"rows", why.grid.rows},
        {"cell_size", why.grid.cell_size},
        {"origin", ToJson(WithZ(why.grid.origin, 0))}}},
      {"position", ToJson(why.position)},
      {"intent", ToJson(why.intent)},
      {"goal", ToJson(why.goal)},
      {"on_link", why.on_link},
      {"climbing", ToJson(why.climbing)},
      {"queued_ticks", why.queued_ticks},
      {"versions",
       {{"map_version", why.map_version},
        {"goal_generation", why.goal_generation},
        {"profile_version", why.profile_version}}},
      {"path", ToJson(why.path)},
      {"changes", ToJson(why.changes)},
      {"belief", ToJson(why.belief)},
      {"strategy",
       {{"name", why.strategy},
        {"flags_when", why.flags_when},
        {"flagged", why.flagged},
        {"flagged_improvable", why.flagged_improvable}}},
      {"dependency",
       {{"scope", ToJson(why.dependency.scope)},
        {"cells", ToJson(why.dependency.cells)},
        {"changed", why.change_in_region}}},
      {"response", ToJson(why.response)},
      {"revalidation", ToJson(why.revalidation)},
      {"request", RequestJson(why)},
      {"new_path", ToJson(why.new_path)},
      {"guard",
       {{"enabled", why.guard_enabled},
        {"holding", why.held_by_guard},
        {"yields_at", ToJson(why.yields_at)}}},
      {"oracle",
       {{"hazard", ToJson(why.hazard)},
        {"hazard_place", ToJson(why.hazard_place)},
        {"episode", ToJson(why.episode)}}},
      {"happenings", ToJson(why.happenings)},
      {"search_cause", ToJson(why.search_cause)},
      {"obstruction", why.obstruction ? ObstructionJson(*why.obstruction) : Json()},
  });
}

std::string HistoryJson(const AgentHistory& history) {
  return reports::JsonText(
      {{"agent", history.agent},
       {"happenings", ToJson(history.happenings)},
       {"obstruction", history.obstruction ? ObstructionJson(*history.obstruction) : Json()}});
}

}  // namespace foothold::sim
