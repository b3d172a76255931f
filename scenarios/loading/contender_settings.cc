#include "scenarios/loading/contender_settings.h"

#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <array>
#include <format>
#include <set>
#include <string_view>
#include <utility>

#include "scenarios/loading/climbing_inputs.h"
#include "scenarios/loading/document/override.h"
#include "scenarios/loading/document/rules.h"
#include "scenarios/loading/stages.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

// Both lists name fields of `navigation`.
constexpr auto kTaskFields = std::to_array<std::string_view>(
    {"ghost_agents", "min_latency_ticks", "latency_jitter_ticks", "client"});
constexpr auto kGuardAndBudgetFields = std::to_array<std::string_view>(
    {"no_guard", "guard_policy", "workers", "expansions_per_tick", "expansions_per_search",
     "local_expansions_per_tick", "checks_per_tick", "starts_per_tick", "queue_length",
     "cooldown_ticks"});

bool IsProfileUsed(const v1::Scenario& spec, const std::string& name) {
  return std::ranges::count(spec.agents(), name, &v1::Agent::profile) > 0 ||
         std::ranges::count(spec.crowds(), name, &v1::Crowd::profile) > 0 ||
         std::ranges::any_of(spec.events(), [&](const v1::Event& event) {
           return event.set_profile().profile() == name;
         });
}

// Why a contender cannot set the field at `path`, if it cannot.
std::optional<std::string> WhyNotSettable(std::string_view path, const v1::Scenario& task) {
  const std::string_view head = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(path.size(), head.size() + 1));
  const std::string_view field = rest.substr(0, rest.find_first_of(".["));
  const bool of_navigation = head == "navigation";
  const bool of_profile = head.starts_with("profiles");
  const bool is_task =
      of_navigation ? std::ranges::count(kTaskFields, field) > 0 : !of_profile || field == "speed";
  if (is_task) {
    return std::format(
        "contenders must face the same task, so {} belongs in a factor of a study, or in --set",
        Quoted(path));
  }
  if (field.empty())
    return "a contender can set single fields of " + Quoted(head) + ", but not all of it";
  if (field == "strategy" || field == "shadow" || field == "name")
    return "a contender cannot set " + Quoted(path);
  if (of_navigation) return std::nullopt;
  for (int i = 0; i < task.profiles_size(); ++i) {
    if (head != ItemPath("profiles", i)) continue;
    if (IsProfileUsed(task, task.profiles(i).name())) return std::nullopt;
    return "no agent has the profile " + Quoted(task.profiles(i).name());
  }
  return std::format("the scenario has no {}; give its agents a named profile", head);
}

// `changed` must be a copy of the task. Returns whether a profile was set.
Result<bool> ApplySettings(std::span<const std::string> settings, const Scenario& task,
                           const Document& changed) {
  std::set<std::string> paths;
  for (const std::string& setting : settings) {
    std::string path;
    FOOTHOLD_RETURN_IF_ERROR(ApplyOverride(setting, changed, &path));
    if (const std::optional<std::string> cause = WhyNotSettable(path, task.spec))
      return Error{"contender.changes_task", "", *cause};
    if (!paths.insert(path).second) return changed.Fail("conflict", path, "is given twice");
  }
  return std::ranges::any_of(paths, [](const auto& path) { return path.starts_with("profiles"); });
}

std::string ValueInWords(const v1::Navigation& navigation, std::string_view name) {
  std::string text;
  google::protobuf::TextFormat::PrintFieldValueToString(
      navigation, v1::Navigation::descriptor()->FindFieldByName(name), -1, &text);
  return text;
}

}  // namespace

Result<Scenario> WithContenderSettings(const Scenario& task,
                                       std::span<const std::string> settings) {
  Scenario changed = task;
  changed.as_written = nullptr;
  const Document document{changed.spec, changed.places};
  RenameFiles(changed.spec, [](const std::string& name) { return kOwnFileMark + name; });
  FOOTHOLD_ASSIGN_OR_RETURN(const bool sets_profiles, ApplySettings(settings, task, document));
  RenameFiles(changed.spec, [&](const std::string& name) {
    return name[0] == kOwnFileMark ? name.substr(1) : (task.contender_folder / name).string();
  });
  FOOTHOLD_RETURN_IF_ERROR(CheckFields(document));
  if (sets_profiles) {
    FOOTHOLD_RETURN_IF_ERROR(CheckFilesExist(document));
    FOOTHOLD_ASSIGN_OR_RETURN(ClimbingInputs climbing, LoadClimbing(changed.spec, document));
    changed.climbing = std::make_shared<const ClimbingInputs>(std::move(climbing));
  }
  FillScenarioDefaults(changed.spec);
  FOOTHOLD_RETURN_IF_ERROR(CheckConsistency(changed.spec, document));
  FOOTHOLD_RETURN_IF_ERROR(CheckClimbingReferences(changed.spec, *changed.climbing, document));
  return changed;
}

bool HaveSameProfiles(const Scenario& a, const Scenario& b) {
  return &a == &b ||
         std::ranges::equal(a.spec.profiles(), b.spec.profiles(),
                            [](const v1::Profile& one, const v1::Profile& other) {
                              return google::protobuf::util::MessageDifferencer::Equals(one, other);
                            });
}

std::vector<std::string> GuardAndBudgetDifferences(const Scenario& task, const Scenario& changed) {
  std::vector<std::string> differences;
  for (const std::string_view field : kGuardAndBudgetFields) {
    const std::string value = ValueInWords(changed.spec.navigation(), field);
    if (value != ValueInWords(task.spec.navigation(), field))
      differences.push_back(std::format("{}={}", field, value));
  }
  for (int i = 0; i < task.spec.profiles_size(); ++i) {
    const v1::Profile& before = task.spec.profiles(i);
    const v1::Profile& after = changed.spec.profiles(i);
    if (before.has_climbing() && after.has_climbing() &&
        before.climbing().query_budget() != after.climbing().query_budget()) {
      differences.push_back(
          std::format("profiles[{}].climbing.query_budget={}", i, after.climbing().query_budget()));
    }
  }
  return differences;
}

}  // namespace foothold::scenarios
