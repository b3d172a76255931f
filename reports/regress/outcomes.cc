#include "reports/regress/outcomes.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <numeric>
#include <optional>
#include <span>

#include "reports/format/text.h"
#include "reports/stats/statistics.h"
#include "runtime/core/math.h"

namespace foothold::reports::regress {
namespace {

constexpr double kRounding = 1e-9;

using Measure = std::function<std::optional<double>(const MetricValues&)>;

// The values of one measure, over the seeds that have it.
struct SeedValues {
  std::vector<double> before;
  std::vector<double> now;
  std::vector<size_t> places;  // In SeedRuns, of the first values, which are pairs.
};

double Average(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Requires two values.
double StandardDeviation(std::span<const double> values) {
  const double mean = Average(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

// A side that ran one seed, as an older release did, is set against all the seeds of the other.
SeedValues ValuesOverSeeds(const SeedRuns& runs, const Measure& measure) {
  const auto value_at = [&](const std::vector<const RunResult*>& side, size_t i) {
    return i < side.size() && HasMetrics(side[i]->status) ? measure(side[i]->metrics)
                                                          : std::nullopt;
  };
  const bool paired = std::min(runs.before.size(), runs.now.size()) > 1;
  SeedValues values;
  for (size_t i = 0; i < std::max(runs.before.size(), runs.now.size()); ++i) {
    const std::optional<double> before = value_at(runs.before, i);
    const std::optional<double> now = value_at(runs.now, i);
    if (before && now) values.places.push_back(i);
    if (before && (now || !paired)) values.before.push_back(*before);
    if (now && (before || !paired)) values.now.push_back(*now);
  }
  return values;
}

struct Rise {
  bool seen = false;   // The mean rose by more than the allowance...
  bool clear = false;  // ...and by more than noise would explain.
  size_t example = 0;
};

// A one-sided paired t-test. If one side has a single value, the other side's spread stands for
// both, as in a prediction interval. With one value on each side, no noise is known.
Rise TestRise(const SeedValues& values, double allowance, size_t subjects) {
  if (values.places.empty()) return {};
  std::vector<double> differences;
  differences.reserve(values.places.size());
  for (size_t i = 0; i < values.places.size(); ++i)
    differences.push_back(values.now[i] - values.before[i]);
  const double excess = Average(values.now) - Average(values.before) - allowance;
  if (excess <= kRounding) return {};
  const size_t example = values.places[std::ranges::max_element(differences) - differences.begin()];
  const bool paired = differences.size() > 1;
  const std::vector<double>& spread = paired                  ? differences
                                      : values.now.size() > 1 ? values.now
                                                              : values.before;
  if (spread.size() < 2) return {true, true, example};
  const double error = StandardDeviation(spread) *
                       std::sqrt((paired ? 0 : 1) + 1 / static_cast<double>(spread.size()));
  const double p = StudentTail(excess / std::max(error, kRounding * excess),
                               static_cast<int>(spread.size() - 1));
  return {true, p / 2 * static_cast<double>(subjects) <= kFalseWorsenings, example};
}

Measure MeasureOf(Metric metric, double sign = 1) {
  return [=](const MetricValues& values) {
    return values.Get(metric) ? std::optional(sign * *values.Get(metric)) : std::nullopt;
  };
}

Measure SumOf(Metric first, Metric second, double second_sign) {
  return [=](const MetricValues& values) -> std::optional<double> {
    if (!values.Get(first) || !values.Get(second)) return std::nullopt;
    return *values.Get(first) + second_sign * *values.Get(second);
  };
}

class OutcomeCheck {
 public:
  OutcomeCheck(const SeedRuns& runs, const OutcomeTest& test) : runs_(runs), test_(test) {}

  // Taking an agent out of a level lowers `arrived`, and may lower the rate, but strands nobody.
  std::optional<Worsening> Arrivals() const {
    const Rise rate = RiseOf(MeasureOf("arrival_rate", -1));
    const bool fell = rate.seen && RiseOf(SumOf("agents", "arrived", -1)).seen;
    const std::vector<std::string> lost = AgentsThatNoLongerArrive();
    if (!fell && lost.empty()) return std::nullopt;
    constexpr size_t kWidestNames = 80;
    const std::string names = lost.empty() ? ""
                                           : std::format("; {} no longer arrive{}",
                                                         Abridged(ListInWords(lost), kWidestNames),
                                                         lost.size() == 1 ? "s" : "");
    const bool same_agents = !RiseOf(MeasureOf("agents")).seen;
    return Worsening{"outcome.fewer_arrivals",
                     std::format("fewer arrivals ({}{})",
                                 same_agents ? MeansOf("arrived") : MeansOf("arrival_rate"), names),
                     rate.clear || !lost.empty(), rate.example};
  }

  // Where no seed had a collision, one is enough.
  std::optional<Worsening> Collisions() const {
    const SeedValues values = ValuesOverSeeds(runs_, MeasureOf("collisions"));
    const Rise rise = TestRise(values, 0, test_.subjects);
    if (!rise.seen) return std::nullopt;
    const bool first = Average(values.before) == 0 &&
                       Average(std::span(values.now).first(values.places.size())) > 0;
    return Worsening{"outcome.new_collision",
                     std::format("a new collision ({})", MeansOf("collisions")),
                     rise.clear || first, rise.example};
  }

  // An agent with a script never arrives, so only this shows that its climb no longer works. An
  // agent that takes another route has nothing refused.
  std::optional<Worsening> Climbs() const {
    const Rise fewer = RiseOf(MeasureOf("actions_completed", -1));
    const Rise refused = RiseOf(SumOf("refusals", "actions_failed", 1));
    if (!fewer.seen || !refused.seen) return std::nullopt;
    return Worsening{
        "outcome.lost_climb",
        std::format("a climb is now refused or fails ({})", MeansOf("actions_completed")),
        fewer.clear && refused.clear, fewer.example};
  }

  std::optional<Worsening> Trips() const {
    const auto log_ticks = [](const MetricValues& values) -> std::optional<double> {
      const double ticks = values.Get("mean_ticks_to_arrive").value_or(0);
      return ticks > 0 ? std::optional(Log(ticks)) : std::nullopt;
    };
    const Rise rise = RiseOf(log_ticks, Log((1 + test_.trip_tolerance) / test_.tick_length_ratio));
    if (!rise.seen) return std::nullopt;
    return Worsening{
        "outcome.longer_trips",
        std::format("trips over {}% longer ({})", ShortNumber(100 * test_.trip_tolerance),
                    MeansOf("mean_ticks_to_arrive")),
        rise.clear, rise.example};
  }

 private:
  Rise RiseOf(const Measure& measure, double allowance = 0) const {
    return TestRise(ValuesOverSeeds(runs_, measure), allowance, test_.subjects);
  }

  std::string MeansOf(Metric metric) const {
    const SeedValues values = ValuesOverSeeds(runs_, MeasureOf(metric));
    if (values.places.empty()) return std::string(metric.info().name) + " is undefined";
    return std::format("{} {} → {}", metric.info().name, ShortNumber(Average(values.before)),
                       ShortNumber(Average(values.now)));
  }

  // A crowd's noise could hide these: the named agents that arrived on every seed, and now on none.
  std::vector<std::string> AgentsThatNoLongerArrive() const {
    std::vector<std::string> names;
    for (const auto& entry : runs_.now.front()->agents) {
      const auto always = [&](const std::vector<const RunResult*>& side, bool arrived) {
        return std::ranges::all_of(side, [&](const RunResult* run) {
          const auto agent = run->agents.find(entry.first);
          return agent != run->agents.end() ? agent->second.arrived == arrived
                                            : run != side.front() && !HasMetrics(run->status);
        });
      };
      if (always(runs_.before, true) && always(runs_.now, false)) names.push_back(entry.first);
    }
    return names;
  }

  const SeedRuns& runs_;
  const OutcomeTest& test_;
};

}  // namespace

std::vector<Worsening> FindWorsenings(const SeedRuns& runs, const OutcomeTest& test) {
  const OutcomeCheck check(runs, test);
  const std::optional<Worsening> arrivals = check.Arrivals();
  // An agent that never arrives lengthens the mean trip too, which would only say it twice.
  const std::optional<Worsening> trips = arrivals && arrivals->clear ? std::nullopt : check.Trips();
  std::vector<Worsening> found;
  for (const auto& worsening : {arrivals, check.Collisions(), check.Climbs(), trips}) {
    if (worsening) found.push_back(*worsening);
  }
  std::ranges::stable_sort(found, std::greater(), &Worsening::clear);
  return found;
}

}  // namespace foothold::reports::regress
