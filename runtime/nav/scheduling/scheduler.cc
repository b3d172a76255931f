#include "runtime/nav/scheduling/scheduler.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "foothold/core/check.h"
#include "foothold/nav/map_editor.h"
#include "runtime/nav/scheduling/remote_search.h"

namespace foothold::nav {
namespace {

constexpr Tick kDangerHeadStart = 600;

void Raise(int64_t& most, int64_t value) { most = std::max(most, value); }

Tick LatencyOf(const Job& job, const Budget& budget) {
  const uint64_t choices = budget.latency_jitter_ticks + 1;
  return budget.min_latency_ticks + static_cast<Tick>(Scramble(job.stamp.request) % choices);
}

}  // namespace

Scheduler::Scheduler(const NavMap& map, const Budget& budget, Planner& planner,
                     OperationCounts* account)
    : map_(map), budget_(budget), account_(account), workers_(budget.workers) {
  FOOTHOLD_CHECK(budget.workers > 0 && budget.expansions_per_tick > 0 &&
                     budget.starts_per_tick > 0 && budget.queue_length > 0,
                 "a budget's limits are positive");
  for (Worker& worker : workers_) worker.search = planner.NewSearch();
}

Scheduler::~Scheduler() {
  for (Worker& worker : workers_) {
    if (worker.remote != nullptr) worker.remote->Cancel();
  }
}

void Scheduler::RunSearchesWith(SearchRunner runner, const PlannerMaker& make_planner) {
  FOOTHOLD_CHECK(runner && !runner_, "a scheduler is given one runner of searches");
  runner_ = std::move(runner);
  for (Worker& worker : workers_) worker.remote = std::make_shared<RemoteSearch>(make_planner());
}

void Scheduler::Forget(AgentId agent) {
  FOOTHOLD_CHECK(!waiting(agent) && !searching(agent), "a removed agent has no request or search");
  slots_[agent] = {};
}

void Scheduler::Ask(AgentId agent, Tick now, bool danger) {
  std::optional<Request>& request = slots_[agent].request;
  if (!request) request = Request{now};
  request->danger = request->danger || danger;
}

void Scheduler::Cancel(AgentId agent) {
  if (!std::exchange(slots_[agent].searching, false)) return;
  for (Worker& worker : workers_) {
    if (worker.busy() && worker.job.query.agent == agent && !worker.cancelled_until) {
      worker.cancelled_until = worker.expansions + RemoteSearch::kExpansionsToNoticeCancel;
      if (worker.state == Worker::State::kHandedOut) worker.remote->Cancel();
    }
  }
}

void Scheduler::Merge(AgentId agent, Tick asked_at, Tick now) {
  ++counts_.merged;
  CountAnswer(now - asked_at);
  slots_[agent].last_start = now;
  Withdraw(agent);
}

void Scheduler::Run(Tick now, std::span<const AgentId> agents, Client& client) {
  for (Worker& worker : workers_) {
    if (worker.state == Worker::State::kRestored) BeginSearch(worker);
  }
  FormQueue(now, agents);
  int starts_left = budget_.starts_per_tick;
  int64_t spent = 0;
  for (bool working = true; working;) {
    if (spent < budget_.expansions_per_tick) StartJobs(now, client, starts_left);
    const int64_t share = ShareOut(now, budget_.expansions_per_tick - spent);
    spent += share;
    working = Collect(now, client) || share > 0;
  }
  FOOTHOLD_CHECK(spent <= budget_.expansions_per_tick, "no tick exceeds its budget of expansions");
  counts_.expansions += spent;
  Raise(counts_.max_tick_expansions, spent);
  Raise(counts_.max_queue_depth,
        std::ranges::count_if(queue(), [&](AgentId agent) { return waiting(agent); }));
  snapshot_.reset();
}

void Scheduler::FormQueue(Tick now, std::span<const AgentId> agents) {
  queue_.clear();
  next_in_queue_ = 0;
  for (const AgentId agent : agents) {
    const Slot& slot = slots_[agent];
    if (!slot.request || slot.searching) continue;
    if (slot.request->danger || !slot.last_start ||
        now - *slot.last_start >= budget_.cooldown_ticks) {
      queue_.push_back(agent);
    }
  }
  const size_t admitted = std::min<size_t>(queue_.size(), budget_.queue_length);
  std::ranges::partial_sort(
      queue_, queue_.begin() + static_cast<ptrdiff_t>(admitted), {}, [&](AgentId agent) {
        const Request& request = *slots_[agent].request;
        return std::pair(request.asked_at - (request.danger ? kDangerHeadStart : 0), agent);
      });
  counts_.overflow_ticks += static_cast<int64_t>(queue_.size() - admitted);
  queue_.resize(admitted);
}

void Scheduler::StartJobs(Tick now, Client& client, int& starts_left) {
  for (Worker& worker : workers_) {
    while (!queue().empty() && !waiting(queue().front())) ++next_in_queue_;
    if (queue().empty() || starts_left == 0) return;
    if (worker.busy()) continue;
    const AgentId agent = queue_[next_in_queue_++];
    Slot& slot = slots_[agent];
    --starts_left;
    ++counts_.searches;
    Charge(account_, Operation::kSearch);
    counts_.replans += slot.last_start ? 1 : 0;

    if (snapshot_ == nullptr) snapshot_ = std::make_shared<const NavMap>(map_);
    worker.job = {.query = {.map = snapshot_, .agent = agent, .account = account_}};
    worker.asked_at = slot.request->asked_at;
    worker.begun_at = now;
    worker.expansions = 0;
    worker.cancelled_until.reset();
    slot = {.last_start = now, .searching = true};
    client.Prepare(worker.job);
    BeginSearch(worker);
    if (observer_ != nullptr) observer_->OnBegun(worker.job);
    Raise(counts_.max_permits, permits());
    Raise(counts_.max_snapshots, snapshots());
  }
}

void Scheduler::BeginSearch(Worker& worker) {
  const Job& job = worker.job;
  if (!job.searches() || !runner_) {
    worker.state = Worker::State::kLocal;
    if (job.searches()) worker.search->Begin(job.query);
    return;
  }
  worker.state = Worker::State::kHandedOut;
  SearchTask task = worker.remote->NewTask(job.query, job.cap);
  if (worker.cancelled_until) worker.remote->Cancel();
  runner_(std::move(task));
}

int64_t Scheduler::ShareOut(Tick now, int64_t budget) {
  const int64_t running =
      std::ranges::count_if(workers_, [](const Worker& worker) { return worker.Allowance() > 0; });
  if (running == 0) return 0;
  const int64_t share = std::max<int64_t>(1, budget / running);
  int64_t spent = 0;
  // Rotate the first worker, in case the budget does not reach them all.
  for (size_t i = 0; i < workers_.size(); ++i) {
    Worker& worker = workers_[(i + now) % workers_.size()];
    const int64_t slice = std::min({share, budget - spent, worker.Allowance()});
    if (slice == 0) continue;
    const int64_t expanded = worker.search->Advance(slice);
    FOOTHOLD_CHECK(expanded > 0 && expanded <= slice,
                   "a search expands from one node to its budget");
    worker.expansions += expanded;
    spent += expanded;
  }
  return spent;
}

bool Scheduler::Collect(Tick now, Client& client) {
  bool freed = false;
  for (Worker& worker : workers_) {
    if (!worker.HasEnded() || now - worker.begun_at < LatencyOf(worker.job, budget_)) continue;
    const JobOutcome outcome = EndSearch(worker);
    // The game dropped the task, but the agent still needs a path.
    if (outcome == JobOutcome::kCancelled && !worker.cancelled_until)
      Ask(worker.job.query.agent, now, /*danger=*/false);
    if (outcome == JobOutcome::kNoPath) counts_.no_path_expansions += worker.expansions;
    if (!worker.cancelled_until) slots_[worker.job.query.agent].searching = false;
    worker.state = Worker::State::kIdle;
    if (observer_ != nullptr) observer_->OnFinished(worker.job, outcome, worker.expansions);
    const DeliveryResult delivery = client.Deliver(worker.job, outcome, found_);
    if (observer_ != nullptr) observer_->OnDelivered(worker.job, delivery);
    if (delivery != DeliveryResult::kUsed) ++counts_.discarded;
    if (delivery == DeliveryResult::kNotNeeded) ++counts_.needless;
    std::optional<Request>& again = slots_[worker.job.query.agent].request;
    if (delivery != DeliveryResult::kRefused) {
      CountAnswer(now - worker.asked_at);
    } else if (again && !worker.cancelled_until) {
      again->asked_at = worker.asked_at;  // The retry keeps the original request's age.
    }
    worker.job.query.map.reset();
    freed = true;
  }
  return freed;
}

JobOutcome Scheduler::EndSearch(Worker& worker) {
  found_.clear();
  if (!worker.job.searches())
    return worker.job.kind == Job::Kind::kStraight ? JobOutcome::kFound : JobOutcome::kNoPath;
  SearchState state = SearchState::kRunning;
  bool cancelled = worker.cancelled_until.has_value();
  if (worker.state == Worker::State::kHandedOut) {
    const RemoteSearch::Answer& answer = worker.remote->TakeAnswer();
    state = answer.state;
    cancelled = cancelled || answer.cancelled;
    found_ = answer.route;
    worker.expansions = answer.expansions;
    counts_.expansions += answer.expansions;
    if (account_ != nullptr) *account_ += answer.operations;
  } else {
    state = worker.search->state();
    if (state == SearchState::kFound) worker.search->AppendRoute(found_);
    worker.search->End();
  }
  if (state == SearchState::kFound) return JobOutcome::kFound;
  if (state == SearchState::kNoPath) return JobOutcome::kNoPath;
  return cancelled ? JobOutcome::kCancelled : JobOutcome::kOutOfBudget;
}

void Scheduler::CountAnswer(Tick latency) {
  ++counts_.answers;
  counts_.total_latency_ticks += latency;
  Raise(counts_.max_latency_ticks, latency);
}

int64_t Scheduler::Worker::Allowance() const {
  if (state != State::kLocal || !job.searches() || search->state() != SearchState::kRunning)
    return 0;
  const int64_t until = job.cap > 0 ? job.cap : std::numeric_limits<int64_t>::max();
  return std::max<int64_t>(0, std::min(until, cancelled_until.value_or(until)) - expansions);
}

bool Scheduler::Worker::HasEnded() const {
  return state == State::kHandedOut ? remote->ended() : state == State::kLocal && Allowance() == 0;
}

const Scheduler::Worker* Scheduler::WorkerOf(AgentId agent) const {
  const auto found = std::ranges::find_if(workers_, [&](const Worker& worker) {
    return worker.busy() && worker.job.query.agent == agent && !worker.cancelled_until;
  });
  return found != workers_.end() ? &*found : nullptr;
}

const Job* Scheduler::JobOf(AgentId agent) const {
  const Worker* worker = WorkerOf(agent);
  return worker != nullptr ? &worker->job : nullptr;
}

RequestStatus Scheduler::StatusOf(AgentId agent) const {
  RequestStatus status;
  if (const Slot& slot = slots_[agent]; slot.request) {
    status = {slot.request->asked_at, slot.request->danger};
    if (slot.last_start && !status.danger)
      status.may_start_at = *slot.last_start + budget_.cooldown_ticks;
  }
  if (const Worker* worker = WorkerOf(agent)) {
    status.in_flight = worker->job.stamp;
    status.begun_at = worker->begun_at;
    status.expansions = worker->expansions;
    status.solved = worker->HasEnded();
  }
  return status;
}

std::vector<Tick> Scheduler::UnansweredAges(Tick now) const {
  std::vector<Tick> ages;
  for (const Slot& slot : slots_) {
    if (slot.request && slot.request->asked_at < now) ages.push_back(now - slot.request->asked_at);
  }
  for (const Worker& worker : workers_) {
    if (worker.busy() && !worker.cancelled_until) ages.push_back(now - worker.asked_at);
  }
  return ages;
}

int Scheduler::permits() const {
  return static_cast<int>(std::ranges::count_if(workers_, &Worker::busy));
}

int Scheduler::snapshots() const {
  // Snapshots of one version share all their chunks, and count as one.
  int count = 0;
  for (auto worker = workers_.begin(); worker != workers_.end(); ++worker) {
    const auto holds_the_same = [&](const Worker& other) {
      return other.job.query.map != nullptr &&
             other.job.query.map->version() == worker->job.query.map->version();
    };
    if (worker->job.query.map != nullptr && std::none_of(workers_.begin(), worker, holds_the_same))
      ++count;
  }
  return count;
}

void SchedulerCounts::Persist(Archive& archive) {
  archive.Field("searches", searches).Field("replans", replans).Field("expansions", expansions);
  archive.Field("max_tick_expansions", max_tick_expansions)
      .Field("no_path_expansions", no_path_expansions);
  archive.Field("discarded", discarded).Field("merged", merged).Field("answers", answers);
  archive.Field("needless", needless)
      .Field("total_latency_ticks", total_latency_ticks)
      .Field("max_latency_ticks", max_latency_ticks);
  archive.Field("max_queue_depth", max_queue_depth).Field("overflow_ticks", overflow_ticks);
  archive.Field("max_snapshots", max_snapshots).Field("max_permits", max_permits);
}

void Scheduler::Persist(Archive& archive, std::span<const AgentId> agents) {
  if (archive.restoring()) slots_.assign(slots_.size(), {});
  archive.Some("slots", slots_, agents).Unhashed("counts", counts_);
  for (Worker& worker : workers_) PersistWorker(archive, worker);
}

void Scheduler::PersistWorker(Archive& archive, Worker& worker) {
  using enum Worker::State;
  Worker::State state = worker.state == kHandedOut ? kRestored : worker.state;
  archive.Field("state", state);
  if (!archive.Require(state <= kRestored && state != kHandedOut, "a worker's state is unknown") ||
      state == kIdle)
    return;
  if (archive.restoring()) worker.state = state;
  Job& job = worker.job;
  Query& query = job.query;
  archive.Field("asked_at", worker.asked_at).Field("begun_at", worker.begun_at);
  archive.Field("expansions", worker.expansions).Field("cancelled_until", worker.cancelled_until);
  archive.Field("kind", job.kind).Field("stamp", job.stamp).Field("cap", job.cap);
  archive.Field("lead_in", job.lead_in).Field("lead_out", job.lead_out);
  archive.Field("round_queue", job.round_queue).Field("no_path_reason", job.no_path_reason);
  archive.Field("agent", query.agent).Field("profile", query.profile);
  archive.Field("start", query.start)
      .Field("goal", query.goal)
      .Field("avoided_links", query.avoided_links);
  // The stamp names the snapshot, and the query and the expansions determine the search.
  if (archive.hashing()) return;

  auto snapshot = std::make_shared<NavMap>(archive.restoring() ? map_ : *query.map);
  MapEditor::PersistDifference(archive, *snapshot, map_);
  if (archive.restoring()) query.map = snapshot;
  query.account = account_;

  const auto standable = [&](Location at) {
    return at.layer >= 0 && query.map->node(query.profile, at).standable;
  };
  const bool sound = query.agent < slots_.size() && query.profile < map_.profiles().size() &&
                     !job.lead_in.empty() &&
                     (!job.searches() || (standable(query.start) && standable(query.goal)));
  if (archive.Require(sound, "a search's agent, profile, start or goal does not exist") &&
      job.searches() && state == kLocal) {
    worker.search->Persist(archive, query, worker.expansions);
  }
}

}  // namespace foothold::nav
