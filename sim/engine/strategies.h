// The strategies that a run can name: the runtime's, the oracle as a reference, and external ones.
#ifndef FOOTHOLD_SIM_ENGINE_STRATEGIES_H_
#define FOOTHOLD_SIM_ENGINE_STRATEGIES_H_

#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/check.h"
#include "foothold/nav/registry.h"
#include "sim/oracle/oracle.h"

namespace foothold::sim {

// A strategy from a plugin or from Python. It is registered for all threads while the object lives.
class ExternalStrategy {
 public:
  struct Origin {
    std::string plugin;   // The plugin's file as the user named it, or empty.
    uint64_t digest = 0;  // A digest of the strategy's code.
    bool python = false;
  };

  // Refuses a name that is taken or is not a word, and invalid parameters.
  static Result<std::unique_ptr<ExternalStrategy>> Register(nav::StrategyInfo info, Origin origin);
  ~ExternalStrategy();
  ExternalStrategy(const ExternalStrategy&) = delete;
  ExternalStrategy& operator=(const ExternalStrategy&) = delete;

  const nav::StrategyInfo& info() const { return info_; }
  const Origin& origin() const { return origin_; }

 private:
  ExternalStrategy(nav::StrategyInfo info, Origin origin)
      : info_(std::move(info)), origin_(std::move(origin)) {}

  nav::StrategyInfo info_;
  Origin origin_;
};

// The arguments "--plugin FILE" for each loaded plugin, which a command needs to repeat a run.
std::vector<std::string> PluginArguments();
// A digest of the code of all external strategies, or 0 if there are none.
uint64_t ExternalStrategyDigest();

// `strategy` may have parameters.
bool IsWrittenInPython(std::string_view strategy);

// Runs `work`, which may call external code. Returns a description of anything that it throws.
template <typename Work>
std::optional<std::string> ThrownBy(const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const InvariantViolation& violation) {
    return violation.what();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return std::string("an exception was thrown: ") + error.what();
  } catch (...) {
    if (!std::current_exception()) throw;  // The thread is being ended.
    return "something other than a std::exception was thrown";
  }
}

// Fails, naming the strategy, if its `make` throws or gives nothing.
Result<std::unique_ptr<nav::Strategy>> MakeStrategy(const nav::StrategyInfo& info,
                                                    const nav::NavMap& map, double tick_seconds);

// Leaves out external strategies. For names and parameters only: its `oracle` cannot run.
nav::StrategyRegistry OwnStrategies();

// The same, with the external strategies.
nav::StrategyRegistry KnownStrategies();

// The strategies that a game could use. They are compared unless the user names others.
std::vector<std::string> PracticalStrategies();

// `oracle` must outlive the strategies, and be set before one named "oracle" is shown a tick.
nav::StrategyRegistry StrategiesWith(const std::optional<Oracle>& oracle);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_STRATEGIES_H_
