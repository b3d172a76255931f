// The strategies that a run can name: the runtime's, the oracle as a reference, and guests.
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

// A strategy from outside the program. Every thread knows it for as long as the object lives.
class ExternalStrategy {
 public:
  struct Origin {
    std::string plugin;   // Its file, as the user named it. Empty if it is no plugin's.
    uint64_t digest = 0;  // Of its code.
    bool python = false;
  };

  // Refuses a name that is taken or could not be written, and parameters that make no sense.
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

// The words "--plugin FILE" for each, which a command needs to repeat a run.
std::vector<std::string> PluginArguments();
// Of the code of all guests. 0 if there are none.
uint64_t ExternalStrategyDigest();

// `strategy` may have parameters.
bool IsWrittenInPython(std::string_view strategy);

// Runs what may call a guest's code, which may throw anything. Returns what was thrown, in words.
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
    return "something was thrown that is no std::exception";
  }
}

// Fails, naming the strategy, if its `make` throws or gives nothing.
Result<std::unique_ptr<nav::Strategy>> MakeStrategy(const nav::StrategyInfo& info,
                                                    const nav::NavMap& map, double tick_seconds);

// Without guests. Its `oracle` cannot be made.
nav::StrategyRegistry OwnStrategies();

// The same with them, for names and parameters.
nav::StrategyRegistry KnownStrategies();

// The names of those that a game could use, which are compared unless others are asked for.
std::vector<std::string> PracticalStrategies();

// `oracle` must outlive the strategies, and be set before one named "oracle" is shown a tick.
nav::StrategyRegistry StrategiesWith(const std::optional<Oracle>& oracle);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_STRATEGIES_H_
