#include "sim/engine/strategies.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "foothold/core/hash.h"

namespace foothold::sim {
namespace {

class OracleStrategy : public nav::StatelessStrategy {
 public:
  explicit OracleStrategy(const std::optional<Oracle>& oracle) : oracle_(oracle) {}

 private:
  void Judge(const nav::Observation& /*observation*/) override {
    FOOTHOLD_CHECK(oracle_.has_value(), "the strategy 'oracle' has an oracle");
    for (const nav::AgentId agent : oracle_->believed().newly_invalid()) Flag(agent);
  }

  const std::optional<Oracle>& oracle_;
};

struct PluginRegistry {
  std::mutex mutex;
  std::vector<const ExternalStrategy*> strategies;  // In order of registration.
};

PluginRegistry& Registry() {
  static auto* const kRegistry = new PluginRegistry;  // Leaked: strategies may outlive statics.
  return *kRegistry;
}

const std::optional<Oracle>& NoOracle() {
  static const std::optional<Oracle> kNone;
  return kNone;
}

nav::StrategyRegistry OwnStrategiesWith(const std::optional<Oracle>& oracle) {
  nav::StrategyRegistry registry;
  registry.Add({.name = "oracle",
                .flags_when = "the oracle says so; a reference that no game could use",
                .sound = true,
                .practical = false,
                .make = [&oracle](const nav::StrategyContext&) {
                  return std::make_unique<OracleStrategy>(oracle);
                }});
  return registry;
}

bool IsWord(std::string_view name) {
  return !name.empty() && name.find_first_not_of(
                              "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
                              std::string_view::npos;
}

std::optional<std::string> FaultOf(const nav::StrategyInfo& info) {
  if (!IsWord(info.name)) return "its name may have only letters, digits and '_'";
  if (KnownStrategies().Find(info.name).ok()) return "another strategy has that name";
  if (!info.make) return "it has no function `make`";
  for (const nav::Parameter& parameter : info.parameters) {
    const std::string subject = "its parameter '" + parameter.name + "' ";
    if (!IsWord(parameter.name)) return subject + "needs a name of letters, digits and '_'";
    if (std::ranges::count(info.parameters, parameter.name, &nav::Parameter::name) > 1)
      return subject + "is declared twice";
    const bool in_range = parameter.min <= parameter.value && parameter.value <= parameter.max;
    if (!in_range) return subject + "has a default outside its range";
  }
  return std::nullopt;
}

}  // namespace

Result<std::unique_ptr<ExternalStrategy>> ExternalStrategy::Register(nav::StrategyInfo info,
                                                                     Origin origin) {
  if (const std::optional<std::string> fault = FaultOf(info))
    return Error{"plugin.bad_strategy", origin.plugin, "strategy '" + info.name + "': " + *fault};
  std::unique_ptr<ExternalStrategy> external(
      new ExternalStrategy(std::move(info), std::move(origin)));
  const std::scoped_lock lock(Registry().mutex);
  Registry().strategies.push_back(external.get());
  return external;
}

ExternalStrategy::~ExternalStrategy() {
  const std::scoped_lock lock(Registry().mutex);
  std::erase(Registry().strategies, this);
}

std::vector<std::string> PluginArguments() {
  const std::scoped_lock lock(Registry().mutex);
  std::vector<std::string> words;
  for (const ExternalStrategy* external : Registry().strategies) {
    const std::string& plugin = external->origin().plugin;
    if (!plugin.empty() && (words.empty() || words.back() != plugin))
      words.insert(words.end(), {"--plugin", plugin});
  }
  return words;
}

uint64_t ExternalStrategyDigest() {
  const std::scoped_lock lock(Registry().mutex);
  uint64_t sum = 0;
  for (const ExternalStrategy* external : Registry().strategies)
    sum += Hasher().Add(external->info().name, external->origin().digest).value();
  return sum;
}

bool IsWrittenInPython(std::string_view strategy) {
  const std::scoped_lock lock(Registry().mutex);
  return std::ranges::any_of(Registry().strategies, [&](const ExternalStrategy* external) {
    return external->origin().python &&
           external->info().name == strategy.substr(0, strategy.find(':'));
  });
}

Result<std::unique_ptr<nav::Strategy>> MakeStrategy(const nav::StrategyInfo& info,
                                                    const nav::NavMap& map, double tick_seconds) {
  std::unique_ptr<nav::Strategy> made;
  const std::optional<std::string> thrown = ThrownBy([&] { made = info.Make(map, tick_seconds); });
  if (made != nullptr) return made;
  return Error{"plugin.bad_strategy", "",
               "strategy '" + info.name +
                   "' could not be created: " + thrown.value_or("`make` returned null")};
}

nav::StrategyRegistry OwnStrategies() { return OwnStrategiesWith(NoOracle()); }

nav::StrategyRegistry KnownStrategies() { return StrategiesWith(NoOracle()); }

nav::StrategyRegistry StrategiesWith(const std::optional<Oracle>& oracle) {
  nav::StrategyRegistry registry = OwnStrategiesWith(oracle);
  const std::scoped_lock lock(Registry().mutex);
  for (const ExternalStrategy* external : Registry().strategies) registry.Add(external->info());
  return registry;
}

std::vector<std::string> PracticalStrategies() {
  std::vector<std::string> names;
  const nav::StrategyRegistry own = OwnStrategies();
  for (const nav::StrategyInfo& strategy : own.all()) {
    if (strategy.practical) names.push_back(strategy.name);
  }
  // An external strategy without a plugin belongs to one call, which names it.
  const std::scoped_lock lock(Registry().mutex);
  for (const ExternalStrategy* external : Registry().strategies) {
    if (external->info().practical && !external->origin().plugin.empty())
      names.push_back(external->info().name);
  }
  return names;
}

}  // namespace foothold::sim
