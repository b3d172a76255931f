#include "sim/replay/page/replay_page.h"

#include <algorithm>
#include <format>
#include <utility>

#include "reports/player/player_page.h"
#include "sim/replay/page/capture.h"
#include "sim/replay/rerun.h"

namespace foothold::sim {
namespace {

constexpr CaptureLimits kLimitsInReport = {.agents = 100,
                                           .ticks = 3600,
                                           .agent_ticks = 18'000,
                                           .bytes = 6 << 20,
                                           .triangles = 200'000,
                                           .surveyed_cells = 400'000};

// All replays end where the first was cut short, so that they can be compared.
Result<reports::ReplayPageData> CapturePage(std::span<const RunToCapture> runs, CapturePlan plan,
                                            const Progress& progress) {
  reports::ReplayPageData page = {runs.front().scenario.spec.description(), plan.first_tick};
  std::optional<Tick> cut_after;
  for (const RunToCapture& run : runs) {
    std::vector<std::string> notes;
    FOOTHOLD_ASSIGN_OR_RETURN(reports::ReplayData replay,
                              CaptureReplay(run, plan, notes, progress));
    if (replay.ending == reports::ReplayData::Ending::kRunGoesOn) {
      plan.last_tick = plan.first_tick + std::ssize(replay.scores) - 1;
      cut_after = plan.last_tick;
    }
    page.replays.push_back(std::move(replay));
    for (std::string& note : notes) {
      if (std::ranges::count(page.notes, note) == 0) page.notes.push_back(std::move(note));
    }
  }
  if (cut_after || plan.first_tick > 0) {
    page.notes.insert(
        page.notes.begin(),
        std::format("This is the part of the run from tick {} to {}, and the counts are for that "
                    "part. For another, give a trace to 'foothold replay --html --from T --to T'.",
                    plan.first_tick, cut_after ? std::format("tick {}", *cut_after) : "its end"));
  }
  return page;
}

RunToCapture RunOfTrace(const Recording& trace) {
  return {trace.setup.scenario, trace.setup.options, [&trace] { return StartTrace(trace); }};
}

Status CheckRange(const Recording& trace, const CapturePlan& plan, bool must_overlap) {
  const Tick first = trace.header.first_ticks();
  const Tick end = trace.end.ticks();
  if (plan.first_tick >= first && (plan.first_tick < end || !must_overlap)) return {};
  return Error{"usage", trace.file.string(),
               end > first
                   ? std::format("has ticks {} to {}, not {}", first, end - 1, plan.first_tick)
                   : "has no completed tick"};
}

}  // namespace

Result<std::string> ReplayPageOf(const scenarios::Scenario& scenario, uint64_t seed,
                                 std::span<const std::string> contenders,
                                 const ReplayLabels& labels) {
  FOOTHOLD_CHECK(contenders.size() == 1 || contenders.size() == 2, "a page has one or two sides");
  std::vector<RunToCapture> runs;
  for (const std::string& contender : contenders) {
    RunOptions options = RunOptions::Of(scenario.spec);
    options.seed = seed;
    options.strategy = contender;
    runs.push_back({scenario, options,
                    [&scenario, options] { return Simulation::Create(scenario, options); }});
  }
  FOOTHOLD_ASSIGN_OR_RETURN(reports::ReplayPageData page,
                            CapturePage(runs, {.limits = kLimitsInReport}, {}));
  page.links_to_report = true;
  for (size_t side = 0; side < page.replays.size(); ++side) {
    if (!labels.condition.empty()) page.replays[side].scenario = labels.condition;
    if (!labels.contenders.empty()) page.replays[side].strategy = labels.contenders[side];
  }
  return reports::PlayerPage(page);
}

std::vector<std::string> StrategiesToReplay(const reports::ComparisonRuns& runs,
                                            std::span<const size_t> order) {
  const size_t leader = order.front();
  if (order.size() == 1) return {runs.strategies[leader]};
  for (const reports::Metric fault : {reports::Metric("missed"), reports::Metric("false_alarms")}) {
    const auto count = [&](size_t strategy) {
      return runs.closed_loop[strategy].front().metrics.Get(fault).value_or(0);
    };
    for (const size_t rival : order) {
      if (count(rival) > count(leader)) return {runs.strategies[leader], runs.strategies[rival]};
    }
  }
  return {runs.strategies[leader], runs.strategies[order[1]]};
}

Result<std::string> TracePage(const Recording& trace, const TracePageRequest& request,
                              const Progress& progress) {
  CapturePlan plan = {.first_tick = trace.header.first_ticks(), .agents = request.agents};
  std::vector<RunToCapture> runs = {RunOfTrace(trace)};
  std::optional<RunSetup> rival;
  if (request.other != nullptr) {
    runs.push_back(RunOfTrace(*request.other));
    plan.first_tick = std::max<Tick>(plan.first_tick, request.other->header.first_ticks());
  } else if (request.against) {
    rival = trace.setup;
    rival->options.strategy = *request.against;
    runs.push_back({rival->scenario, rival->options, [&] { return StartAndComplete(*rival); }});
  }
  plan.first_tick = request.first_tick.value_or(plan.first_tick);
  plan.last_tick = request.last_tick.value_or(plan.last_tick);
  FOOTHOLD_RETURN_IF_ERROR(CheckRange(trace, plan, /*must_overlap=*/true));
  if (request.other != nullptr)
    FOOTHOLD_RETURN_IF_ERROR(CheckRange(*request.other, plan, /*must_overlap=*/false));
  if (plan.last_tick < plan.first_tick) {
    return Error{"usage", "--to",
                 std::format("tick {} is before the first, {}", plan.last_tick, plan.first_tick)};
  }

  FOOTHOLD_ASSIGN_OR_RETURN(reports::ReplayPageData page, CapturePage(runs, plan, progress));
  for (const Recording* side : {&trace, request.other}) {
    if (side == nullptr || !side->end.has_audit_failure()) continue;
    page.notes.push_back(std::format("The run with {} failed its audit: {}.",
                                     side->setup.options.strategy, side->end.audit_failure()));
  }
  if (request.other != nullptr) {
    if (const std::optional<std::string> how = Disagreement(trace.setup, request.other->setup))
      page.notes.push_back("From the first trace to the second, " + *how + ".");
  }
  return reports::PlayerPage(page);
}

std::optional<std::string> UsualRival(const RunSetup& setup) {
  const v1::Scenario& spec = setup.scenario.spec;
  const bool has_paths = !spec.crowds().empty() ||
                         !std::ranges::all_of(spec.agents(), &v1::Agent::has_script) ||
                         std::ranges::any_of(spec.events(), &v1::Event::has_set_goal);
  if (!has_paths) return std::nullopt;
  return setup.options.strategy == "corridor" ? "none" : "corridor";
}

}  // namespace foothold::sim
