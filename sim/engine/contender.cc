#include "sim/engine/contender.h"

#include <algorithm>
#include <format>
#include <utility>

#include "foothold/nav/planner.h"
#include "runtime/core/spelling.h"
#include "scenarios/loading/contender_settings.h"
#include "sim/engine/strategies.h"

namespace foothold::sim {
namespace {

using scenarios::Scenario;

// What makes `key` a path in the scenario, if it begins with the name of a field. The fields of the
// task are found too, so that they are refused for the right reason.
std::optional<std::string_view> PathPrefixOf(std::string_view key) {
  const std::string_view head = key.substr(0, key.find_first_of(".["));
  if (v1::Navigation::descriptor()->FindFieldByName(head) != nullptr) return "navigation.";
  if (v1::Scenario::descriptor()->FindFieldByName(head) != nullptr) return "";
  if (v1::Scoring::descriptor()->FindFieldByName(head) != nullptr) return "scoring.";
  if (head == "speed") return "profiles[0].";
  return std::nullopt;
}

// For a key that is neither a parameter nor a field. May be empty.
std::string HintForKey(std::string_view key) {
  if (v1::Profile::descriptor()->FindFieldByName(key.substr(0, key.find('.'))) != nullptr)
    return std::format("; did you mean 'profiles[0].{}'?", key);
  const google::protobuf::Descriptor& navigation = *v1::Navigation::descriptor();
  std::vector<std::string> fields(navigation.field_count());
  for (int i = 0; i < navigation.field_count(); ++i) fields[i] = navigation.field(i)->name();
  return DidYouMean(key, fields);
}

}  // namespace

Result<Contender> Contender::Read(std::string_view text) {
  const nav::StrategyRegistry registry = KnownStrategies();
  const std::string_view name = text.substr(0, text.find(':'));
  FOOTHOLD_ASSIGN_OR_RETURN(const nav::StrategyInfo info, registry.Find(name));
  Contender contender = {std::string(name)};
  if (name == text) return contender;
  for (const std::string_view pair : SplitContenderText(text.substr(name.size() + 1), ":,")) {
    const std::string_view key = pair.substr(0, pair.find_first_of("= "));
    const bool is_parameter = std::ranges::count(info.parameters, key, &nav::Parameter::name) > 0;
    if (const auto prefix = PathPrefixOf(key); prefix && !is_parameter) {
      contender.settings.push_back(std::format("{}{}", *prefix, pair));
      continue;
    }
    contender.strategy.append(":").append(pair);
    const Result<nav::StrategyInfo> found = registry.Find(contender.strategy);
    if (found.ok()) continue;
    Error error = found.error();
    if (!is_parameter && !error.message.ends_with('?')) error.message += HintForKey(key);
    return error;
  }
  return contender;
}

std::string Contender::Text() const {
  std::string text = strategy;
  for (const std::string& setting : settings) text.append(":").append(setting);
  return text;
}

Result<std::optional<Scenario>> Contender::ApplyTo(const Scenario& task) const {
  if (settings.empty()) return std::optional<Scenario>();
  const auto refuse = [](const Error& error) {
    constexpr std::string_view kOption = "--set ";
    const std::string text = error.ToString();
    return Error{error.code, "", text.substr(text.starts_with(kOption) ? kOption.size() : 0)};
  };
  Result<Scenario> changed = scenarios::WithContenderSettings(task, settings);
  if (!changed.ok()) return refuse(changed.error());
  const auto planner = nav::MakePlanner(changed->spec.navigation().planner());
  if (!planner.ok()) return refuse(planner.error());
  return std::optional(*std::move(changed));
}

reports::ContenderNotes Contender::Notes(const Scenario& task,
                                         const std::optional<Scenario>& changed) const {
  reports::ContenderNotes notes = {.work_is_lower_bound = IsWrittenInPython(strategy)};
  if (!changed) return notes;
  notes.differences = scenarios::GuardAndBudgetDifferences(task, *changed);
  const bool climbs = std::ranges::any_of(changed->spec.profiles(), &v1::Profile::has_climbing);
  if (climbs && !scenarios::HaveSameProfiles(task, *changed))
    notes.differences.emplace_back("pays for its links");
  return notes;
}

nav::StrategyInfo StrategyOf(std::string_view contender) {
  return *KnownStrategies().Find(Contender::Read(contender)->strategy);
}

std::vector<std::string_view> SplitContenderText(std::string_view text,
                                                 std::string_view separators) {
  std::vector<std::string_view> pieces;
  size_t begin = 0;
  int depth = 0;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      // Elsewhere it is an apostrophe, as in a file's name.
      if (depth > 0 || text.substr(0, i).ends_with('=')) quote = c;
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if (c == ']' || c == '}') {
      depth = std::max(0, depth - 1);
    } else if (depth == 0 && separators.find(c) != std::string_view::npos) {
      pieces.push_back(text.substr(begin, i - begin));
      begin = i + 1;
    }
  }
  pieces.push_back(text.substr(begin));
  return pieces;
}

}  // namespace foothold::sim
