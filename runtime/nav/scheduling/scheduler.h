// Decides whose search runs when, within one budget for all agents.
#ifndef FOOTHOLD_RUNTIME_NAV_SCHEDULING_SCHEDULER_H_
#define FOOTHOLD_RUNTIME_NAV_SCHEDULING_SCHEDULER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/event.h"
#include "foothold/nav/path.h"
#include "foothold/nav/planner.h"
#include "foothold/nav/settings.h"

namespace foothold::nav {

class RemoteSearch;

// One request, as it stood when its search began.
struct Job {
  enum class Kind : uint8_t {
    kSearch,
    kRepair,      // A search for part of a path.
    kStraight,    // The straight line is optimal, so there is nothing to expand.
    kNoEndpoint,  // An end is not on the lattice, so there is no path.
  };

  Kind kind = Kind::kSearch;
  Stamp stamp;
  Query query;     // A job that expands nothing has no start or goal.
  Route lead_in;   // From where the agent stood to just before the query's start.
  Route lead_out;  // From just after the query's goal to the path's end.
  // The search leaves out the links whose queues the agent has timed out in.
  bool round_queue = false;
  int64_t cap = 0;                                     // The most expansions, or 0 for no limit.
  NoPathReason no_path_reason = NoPathReason::kNoWay;  // If it finds no path.

  bool searches() const { return kind == Kind::kSearch || kind == Kind::kRepair; }
};

enum class JobOutcome : uint8_t { kFound, kNoPath, kOutOfBudget, kCancelled };

// What became of a job's result.
enum class DeliveryResult : uint8_t {
  kUsed,
  kNotNeeded,  // It answered the request, but the agent keeps the path that it has.
  kRefused,
};

// Is told of every job, and changes nothing.
class SearchObserver {
 public:
  virtual ~SearchObserver() = default;

  virtual void OnBegun(const Job& /*job*/) {}
  // Just before and just after its result is delivered.
  virtual void OnFinished(const Job& /*job*/, JobOutcome /*outcome*/, int64_t /*expansions*/) {}
  virtual void OnDelivered(const Job& /*job*/, DeliveryResult /*delivery*/) {}
};

// Where an agent's requests stand.
struct RequestStatus {
  std::optional<Tick> asked_at;  // Set if a request is waiting.
  bool danger = false;
  Tick may_start_at = 0;  // When the waiting request's cooldown ends.
  std::optional<Stamp> in_flight;
  Tick begun_at = 0;
  int64_t expansions = 0;
  bool solved = false;  // The search in flight waits only for its latency to pass.
};

struct SchedulerCounts {
  int64_t searches = 0;
  int64_t replans = 0;
  int64_t expansions = 0;
  int64_t max_tick_expansions = 0;
  int64_t no_path_expansions = 0;
  int64_t discarded = 0;
  int64_t needless = 0;  // Discarded results that left the agent with its old path.
  int64_t merged = 0;
  int64_t answers = 0;
  int64_t total_latency_ticks = 0;  // Over the answers.
  int64_t max_latency_ticks = 0;
  int64_t max_queue_depth = 0;
  int64_t overflow_ticks = 0;  // Request-ticks spent outside a full queue.
  int64_t max_snapshots = 0;
  int64_t max_permits = 0;

  void Persist(Archive& archive);
};

// An agent has at most one waiting request and one live search. Requests are served oldest first. A
// `danger` request skips the cooldown and gets a head start, which is limited so that none starve.
class Scheduler {
 public:
  class Client {
   public:
    virtual ~Client() = default;

    // Fills in a job whose query has its agent and snapshot.
    virtual void Prepare(Job& job) = 0;
    // Takes the result of every job, cancelled or not. `found` runs from the query's start to its
    // goal. May call anything but Run().
    virtual DeliveryResult Deliver(const Job& job, JobOutcome outcome, const Route& found) = 0;
  };

  // The map, the planner and any account, which pays for the searches, must outlive the scheduler.
  Scheduler(const NavMap& map, const Budget& budget, Planner& planner,
            OperationCounts* account = nullptr);

  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  // Cancels the tasks that are still out.
  ~Scheduler();

  // From now on each search is handed to `runner`, and `expansions_per_tick` no longer applies.
  using PlannerMaker = std::function<std::unique_ptr<Planner>()>;
  void RunSearchesWith(SearchRunner runner, const PlannerMaker& make_planner);

  void AddAgent() { slots_.emplace_back(); }
  // Makes a removed agent's slot like a new one. Requires that it has no request or live search.
  void Forget(AgentId agent);
  // Takes one observer, which must outlive the last Run().
  void Watch(SearchObserver& observer) { observer_ = &observer; }

  // Adds a request, or merges it with the waiting one. It starts after the agent's live search.
  void Ask(AgentId agent, Tick now, bool danger);
  void Withdraw(AgentId agent) { slots_[agent].request.reset(); }
  // Tells the agent's live search to stop. Like a thread, the search takes a while to notice, and
  // holds its permit and snapshot until then.
  void Cancel(AgentId agent);
  // Withdraws a waiting request that another agent's search has answered.
  void Merge(AgentId agent, Tick asked_at, Tick now);

  // One tick. `agents` are all that exist.
  void Run(Tick now, std::span<const AgentId> agents, Client& client);

  bool waiting(AgentId agent) const { return slots_[agent].request.has_value(); }
  Tick asked_at(AgentId agent) const { return slots_[agent].request.value().asked_at; }
  bool searching(AgentId agent) const { return slots_[agent].searching; }
  // The job of the agent's live search, or null.
  const Job* JobOf(AgentId agent) const;
  RequestStatus StatusOf(AgentId agent) const;
  // During Run(): the queued agents. Some may have withdrawn their requests.
  std::span<const AgentId> queue() const { return std::span(queue_).subspan(next_in_queue_); }
  // The age of each request that is still waiting or in flight.
  std::vector<Tick> UnansweredAges(Tick now) const;
  int permits() const;
  int snapshots() const;
  const SchedulerCounts& counts() const { return counts_; }

  // The map must be restored first.
  void Persist(Archive& archive, std::span<const AgentId> agents);

 private:
  struct Request {
    Tick asked_at = 0;
    bool danger = false;

    void Persist(Archive& archive) { archive.Field("asked_at", asked_at).Field("danger", danger); }
  };
  struct Slot {
    std::optional<Request> request;
    std::optional<Tick> last_start;
    bool searching = false;

    void Persist(Archive& archive) {
      archive.Field("request", request)
          .Field("last_start", last_start)
          .Field("searching", searching);
    }
  };
  struct Worker {
    enum class State : uint8_t {
      kIdle,
      kLocal,      // The job runs within the ticks, or needs no search.
      kHandedOut,  // The job is a task of the game's.
      kRestored,   // The job was handed out when it was saved, and must begin again.
    };

    std::unique_ptr<Search> search;
    std::shared_ptr<RemoteSearch> remote;  // Null without a SearchRunner.
    State state = State::kIdle;
    Job job;
    Tick asked_at = 0;
    Tick begun_at = 0;
    int64_t expansions = 0;
    std::optional<int64_t> cancelled_until;  // A cancelled search stops at this many expansions.

    bool busy() const { return state != State::kIdle; }
    // How many more nodes a local search may expand: 0 once it has stopped, for whatever reason.
    int64_t Allowance() const;
    // Whether the search has stopped, wherever it ran.
    bool HasEnded() const;
  };

  const Worker* WorkerOf(AgentId agent) const;
  void FormQueue(Tick now, std::span<const AgentId> agents);
  void StartJobs(Tick now, Client& client, int& starts_left);
  void BeginSearch(Worker& worker);
  // Gives each running search an equal share of `budget`. Returns the expansions spent.
  int64_t ShareOut(Tick now, int64_t budget);
  // Returns whether a permit came free.
  bool Collect(Tick now, Client& client);
  // Ends a search that has stopped, and puts any route into found_.
  JobOutcome EndSearch(Worker& worker);
  void CountAnswer(Tick latency);
  void PersistWorker(Archive& archive, Worker& worker);

  const NavMap& map_;
  Budget budget_;
  OperationCounts* account_;
  std::vector<Slot> slots_;
  std::vector<Worker> workers_;
  SchedulerCounts counts_;
  SearchObserver* observer_ = nullptr;
  SearchRunner runner_;

  // During Run().
  std::vector<AgentId> queue_;
  size_t next_in_queue_ = 0;
  std::shared_ptr<const NavMap> snapshot_;
  Route found_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SCHEDULING_SCHEDULER_H_
