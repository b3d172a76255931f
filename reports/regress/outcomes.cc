#include "reports/regress/outcomes.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "foothold/core/math.h"
#include "reports/format/text.h"
#include "reports/stats/statistics.h"

namespace foothold::reports::regress {
namespace {

constexpr double kRounding = 1e-9;

// A region is materially smaller if it loses more than both of these. The second spares a lamp post
// in a small level, where it may block four cells of a metre.
constexpr double kShareOfRegion = 0.1;
constexpr double kSquareMetresOfRegion = 4;

// One side's run on one seed. `details` may be null.
struct SeedRun {
  const MetricValues& metrics;
  const RunDetails* details;
};

using Measure = std::function<std::optional<double>(const SeedRun&)>;

// The values of one measure, over the seeds that have it.
struct SeedValues {
  std::vector<double> before;
  std::vector<double> now;
  std::vector<size_t> places;  // In SeedRuns, of the first values, which are pairs.
};

// A side that ran one seed, as an older release did, is set against all the seeds of the other.
SeedValues ValuesOverSeeds(const SeedRuns& runs, const Measure& measure) {
  const auto value_at = [&](const std::vector<const RunResult*>& side, const DetailsBySeed& seeds,
                            size_t i) -> std::optional<double> {
    if (i >= side.size() || !HasMetrics(side[i]->status)) return std::nullopt;
    const auto details = seeds.find(side[i]->seed);
    return measure({side[i]->metrics, details == seeds.end() ? nullptr : &details->second});
  };
  const bool paired = std::min(runs.before.size(), runs.now.size()) > 1;
  SeedValues values;
  for (size_t i = 0; i < std::max(runs.before.size(), runs.now.size()); ++i) {
    const std::optional<double> before = value_at(runs.before, runs.details_before, i);
    const std::optional<double> now = value_at(runs.now, runs.details_now, i);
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
  const double error = StandardError(spread) * std::sqrt(paired ? 1 : spread.size() + 1);
  const double p = StudentTail(excess / std::max(error, kRounding * excess),
                               static_cast<int>(spread.size() - 1));
  return {true, p / 2 * static_cast<double>(subjects) <= kFalseWorsenings, example};
}

Measure MeasureOf(Metric metric, double sign = 1) {
  return [=](const SeedRun& run) {
    return run.metrics.Get(metric) ? std::optional(sign * *run.metrics.Get(metric)) : std::nullopt;
  };
}

Measure LogOf(const Measure& measure) {
  return [=](const SeedRun& run) {
    const double value = measure(run).value_or(0);
    return value > 0 ? std::optional(Log(value)) : std::nullopt;
  };
}

std::optional<double> AgentsNotArrived(const SeedRun& run) {
  const std::optional<double> agents = run.metrics.Get("agents");
  const std::optional<double> arrived = run.metrics.Get("arrived");
  return agents && arrived ? std::optional(*agents - *arrived) : std::nullopt;
}

// Those that were refused, failed, were cancelled, or were still under way at the end.
std::optional<double> ClimbsNotCompleted(const SeedRun& run) {
  const std::optional<double> refused = run.metrics.Get("refusals");
  const std::optional<double> begun = run.metrics.Get("actions_begun");
  const std::optional<double> completed = run.metrics.Get("actions_completed");
  if (!refused || !begun || !completed) return std::nullopt;
  return *refused + *begun - *completed;
}

std::optional<double> TripTicksOfCrowds(const SeedRun& run) {
  return run.details != nullptr ? run.details->crowd_trip_ticks : std::nullopt;
}

Measure TripTicksOf(const std::string& agent) {
  return [=](const SeedRun& run) -> std::optional<double> {
    if (run.details == nullptr || !run.details->named_trip_ticks.contains(agent))
      return std::nullopt;
    return run.details->named_trip_ticks.at(agent);
  };
}

std::optional<double> CrowdsConfined(const SeedRun& run) {
  if (run.details == nullptr) return std::nullopt;
  return static_cast<double>(std::ranges::count_if(run.details->crowds, &CrowdFloor::confined));
}

// The area of a crowd's region, by its rank among the crowds.
Measure RegionArea(size_t rank, bool largest_first) {
  return [=](const SeedRun& run) -> std::optional<double> {
    if (run.details == nullptr || rank >= run.details->crowds.size()) return std::nullopt;
    std::vector<CrowdFloor> crowds = run.details->crowds;
    std::ranges::sort(crowds, {}, &CrowdFloor::area);
    return crowds[largest_first ? crowds.size() - 1 - rank : rank].area;
  };
}

bool IsMateriallySmaller(double area, double than) {
  return than - area > std::max(kShareOfRegion * than, kSquareMetresOfRegion);
}

std::string MeansInWords(const SeedValues& values) {
  return std::format("{} → {}", ShortNumber(Average(values.before)),
                     ShortNumber(Average(values.now)));
}

class OutcomeCheck {
 public:
  OutcomeCheck(const SeedRuns& runs, const OutcomeTest& test) : runs_(runs), test_(test) {}

  // Taking an agent out of a level lowers `arrived`, and may lower the rate, but strands nobody.
  std::optional<Worsening> Arrivals() const {
    const Rise rate = RiseOf(MeasureOf("arrival_rate", -1));
    const bool fell = rate.seen && RiseOf(AgentsNotArrived).seen;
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

  // A crowd is drawn inside what is still connected, so all of it arrives however much is cut off.
  std::optional<Worsening> Regions() const {
    if (runs_.details_now.empty()) return std::nullopt;
    const std::vector<CrowdFloor>& crowds = runs_.details_now.begin()->second.crowds;
    if (runs_.details_before.empty()) {
      const auto cut_off = std::ranges::find_if(crowds, [](const CrowdFloor& floor) {
        return IsMateriallySmaller(floor.area, floor.level_area);
      });
      if (cut_off == crowds.end()) return std::nullopt;
      return Worsening{kOutcomeUnknown,
                       std::format("a crowd reaches {} of {} m², and the baseline does not record "
                                   "how much it reached",
                                   ShortNumber(cut_off->area), ShortNumber(cut_off->level_area))};
    }
    // Crowds have no names, so they are paired by the rank of their areas. The ranks start from the
    // end at which adding or removing a crowd cannot look like a loss.
    const bool added = crowds.size() > runs_.details_before.begin()->second.crowds.size();
    for (size_t rank = 0; rank < crowds.size(); ++rank) {
      if (std::optional<Worsening> smaller = SmallerRegion(RegionArea(rank, added))) return smaller;
    }
    const Rise confined = RiseOf(CrowdsConfined);
    if (!confined.seen) return std::nullopt;
    return Worsening{"outcome.smaller_region", "a crowd no longer fits the ways out of its region",
                     confined.clear, confined.example};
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
  // agent that takes another route leaves no climb incomplete.
  std::optional<Worsening> Climbs() const {
    const std::optional<double> now = ClimbsNotCompleted({runs_.now.front()->metrics, nullptr});
    if (test_.older_baseline && now > 0) {
      return Worsening{kOutcomeUnknown,
                       "a climb does not complete, and the baseline has no climbing metrics"};
    }
    const Rise fewer = RiseOf(MeasureOf("actions_completed", -1));
    const Rise incomplete = RiseOf(ClimbsNotCompleted);
    if (!fewer.seen || !incomplete.seen) return std::nullopt;
    return Worsening{"outcome.lost_climb",
                     std::format("a climb no longer completes ({})", MeansOf("actions_completed")),
                     fewer.clear && incomplete.clear, fewer.example};
  }

  // One mean over all the agents would hide a named agent's detour in a crowd, and would move
  // whenever a named agent is added or removed.
  std::optional<Worsening> Trips() const {
    if (runs_.details_before.empty() || runs_.details_now.empty()) return PooledTrips();
    const RunDetails& details = runs_.details_now.begin()->second;
    std::vector<std::pair<std::string, Measure>> measures;
    measures.reserve(details.named_trip_ticks.size() + 1);
    for (const auto& [name, ticks] : details.named_trip_ticks)
      measures.emplace_back("ticks of " + name, TripTicksOf(name));
    if (details.crowd_trip_ticks) measures.emplace_back("ticks of the crowd", TripTicksOfCrowds);
    // Trips that the edit left alone cannot raise a false alarm, so they cost the others no power.
    std::erase_if(measures, [&](const auto& named) {
      const SeedValues values = ValuesOverSeeds(runs_, named.second);
      return values.before == values.now && test_.tick_length_ratio == 1;
    });
    std::optional<Worsening> worst;
    for (const auto& [label, ticks] : measures) {
      std::optional<Worsening> longer = LongerTrips(label, ticks, measures.size());
      if (longer && (!worst || (longer->clear && !worst->clear))) worst = std::move(longer);
    }
    return worst;
  }

 private:
  std::optional<Worsening> SmallerRegion(const Measure& area) const {
    const SeedValues areas = ValuesOverSeeds(runs_, area);
    if (areas.places.empty()) return std::nullopt;
    // A roof may be a small share of a level, and still be where the crowd's only ladder led.
    const SeedValues links = ValuesOverSeeds(runs_, MeasureOf("links_crossed"));
    const bool lost_links =
        !links.places.empty() && Average(links.before) > 0 && Average(links.now) == 0;
    const double allowance =
        std::max(lost_links ? 0 : kShareOfRegion * Average(areas.before), kSquareMetresOfRegion);
    // With the sides exchanged, a fall is a rise.
    const Rise fall = TestRise({areas.now, areas.before, areas.places}, allowance, test_.subjects);
    if (!fall.seen) return std::nullopt;
    return Worsening{"outcome.smaller_region",
                     std::format("a crowd reaches less of the floor ({} m²)", MeansInWords(areas)),
                     fall.clear, fall.example};
  }

  // `tests` of this subject share the level.
  std::optional<Worsening> LongerTrips(const std::string& label, const Measure& ticks,
                                       size_t tests) const {
    const Rise rise =
        TestRise(ValuesOverSeeds(runs_, LogOf(ticks)),
                 Log((1 + test_.trip_tolerance) / test_.tick_length_ratio), test_.subjects * tests);
    if (!rise.seen) return std::nullopt;
    return Worsening{
        "outcome.longer_trips",
        std::format("trips over {}% longer ({} {})", ShortNumber(100 * test_.trip_tolerance), label,
                    MeansInWords(ValuesOverSeeds(runs_, ticks))),
        rise.clear, rise.example};
  }

  std::optional<Worsening> PooledTrips() const {
    std::optional<Worsening> longer =
        LongerTrips("mean_ticks_to_arrive", MeasureOf("mean_ticks_to_arrive"), 1);
    // An older night does not say which fields were edited, only how many agents there were.
    const bool other_agents =
        test_.other_named_agents ||
        (test_.older_baseline &&
         runs_.before.front()->metrics.Get("agents") != runs_.now.front()->metrics.Get("agents"));
    if (!longer || !longer->clear || !other_agents) return longer;
    return Worsening{kOutcomeUnknown, longer->words + ", but the mean is over other agents", false,
                     longer->example};
  }

  Rise RiseOf(const Measure& measure, double allowance = 0) const {
    return TestRise(ValuesOverSeeds(runs_, measure), allowance, test_.subjects);
  }

  std::string MeansOf(Metric metric) const {
    const SeedValues values = ValuesOverSeeds(runs_, MeasureOf(metric));
    if (values.places.empty()) return std::string(metric.info().name) + " is undefined";
    return std::format("{} {}", metric.info().name, MeansInWords(values));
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

size_t SeedsCompared(const SeedRuns& runs) {
  return ValuesOverSeeds(runs, [](const SeedRun& /*run*/) { return 0.0; }).now.size();
}

std::vector<Worsening> FindWorsenings(const SeedRuns& runs, const OutcomeTest& test) {
  const OutcomeCheck check(runs, test);
  const std::optional<Worsening> arrivals = check.Arrivals();
  // An agent that never arrives lengthens the mean trip too, which would only say it twice.
  const std::optional<Worsening> trips = arrivals && arrivals->clear ? std::nullopt : check.Trips();
  std::vector<Worsening> found;
  for (const auto& worsening :
       {arrivals, check.Regions(), check.Collisions(), check.Climbs(), trips}) {
    if (worsening) found.push_back(*worsening);
  }
  std::ranges::stable_sort(found, std::greater(), &Worsening::clear);
  return found;
}

}  // namespace foothold::reports::regress
