// The units of the fields that a factor can set.
#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <utility>

#include "scenarios/loading/study/study.h"

namespace foothold::scenarios {
namespace {

// By the end of a setting's target. The first that matches counts.
constexpr auto kUnitsByEnding = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"chunk:size", "cells"},
    {"lookahead:size", "cells"},
    {"adaptive:small", "m"},
    {"work_price", "agent-s per s of work"},
    {"metres", "m"},
    {"seconds", "s"},
    {"ticks", "ticks"},
    {"Ticks", "ticks"},
    {"expansions_per_tick", "nodes/tick"},
    {"checks_per_tick", "cells/tick"},
    {"starts_per_tick", "searches/tick"},
    {".tick", "ticks"},
    {"until_tick", "ticks"},
    {"expansions_per_search", "nodes"},
    {"queue_length", "requests"},
    {"planner_pool_size", "searches"},
    {"workers", "searches"},
    {"query_budget", "queries"},
    {"obstacles_per_second", "obstacles/s"},
    {"obstacles_per_second_per_100_m2", "obstacles/s per 100 m²"},
    {"agents_per_100_m2", "agents per 100 m²"},
    {".count", "agents"},
    {"_hz", "Hz"},
    {"degrees_per_second", "degrees/s"},
    {"_degrees", "degrees"},
    {"Radians", "rad"},
    {"Ns", "ns"},
    {"_cells", "cells"},
    {"open.columns", "cells"},
    {"open.rows", "cells"},
    {".speed", "m/s"},
    {"Speed", "m/s"},
    {"velocity.x", "m/s"},
    {"velocity.y", "m/s"},
    {"velocity.z", "m/s"},
    {"walk.x", "m/s"},
    {"walk.y", "m/s"},
    {"walk.z", "m/s"},
    {".acceleration", "m/s²"},
    {".braking", "m/s²"},
    {".gravity", "m/s²"},
    {".x", "m"},
    {".y", "m"},
    {".z", "m"},
    {"_m", "m"},
    {"_size", "m"},
    {"radius", "m"},
    {"height", "m"},
    {"Height", "m"},
    {"width", "m"},
    {"length", "m"},
    {"depth", "m"},
    {"Depth", "m"},
    {"Distance", "m"},
    {".skin", "m"},
    {"max_drop", "m"},
});

std::string_view UnitOfSetting(const Setting& setting) {
  // What a plugin's parameter measures is not known.
  constexpr auto kBuiltIn =
      std::to_array<std::string_view>({"", "chunk", "lookahead", "adaptive", "periodic"});
  if (std::ranges::count(kBuiltIn, setting.strategy) == 0) return "";
  if (setting.field.find("scoreWeights") != std::string::npos) return "";
  const std::string target = setting.Target();
  for (const auto& [ending, unit] : kUnitsByEnding) {
    if (target.ends_with(ending)) return unit;
  }
  return "";
}

}  // namespace

std::string UnitOfFactor(const Study& study, int factor) {
  const v1::Study::Factor& spec = study.spec.factors(factor);
  // The names of `levels` are labels, and need not be the values that they set.
  if (!spec.unit().empty() || !spec.levels().empty()) return spec.unit();
  std::set<std::string_view> units;
  for (const Setting& setting : study.levels[factor].front().settings)
    units.insert(UnitOfSetting(setting));
  return units.size() == 1 ? std::string(*units.begin()) : "";
}

}  // namespace foothold::scenarios
