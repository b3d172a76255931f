#include "sim/sweep/sweep.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "reports/store/file_names.h"
#include "reports/store/file_system.h"
#include "reports/store/result_folder.h"
#include "sim/sweep/job.h"
#include "sim/sweep/ownership.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;
using reports::WasCutShort;

constexpr uint64_t kIdentityKey = 0;

// That of a folder, and those of its shards.
std::vector<fs::path> JournalsIn(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::path& place : reports::FolderAndShards(folder)) {
    if (reports::Exists(place / kJournalName)) files.push_back(place / kJournalName);
  }
  return files;
}

}  // namespace

Sweep::Sweep(const SweepPlan& plan, SweepOptions options)
    : plan_(&plan),
      options_(std::move(options)),
      identity_(IdentityOf(plan)),
      keys_(JobKeys(plan)),
      entries_(plan.jobs()) {
  for (size_t job = 0; job < keys_.size(); ++job) {
    FOOTHOLD_CHECK(keys_[job] != kIdentityKey && job_of_key_.emplace(keys_[job], job).second,
                   "each job has a key of its own");
  }
}

Result<Sweep> Sweep::Prepare(const SweepPlan& plan, SweepOptions options) {
  Sweep sweep(plan, std::move(options));
  FOOTHOLD_RETURN_IF_ERROR(sweep.Refresh());
  FOOTHOLD_RETURN_IF_ERROR(CheckHoldsNoOtherResults(OutlineOf(plan), sweep.options_.own_folder()));
  FOOTHOLD_RETURN_IF_ERROR(CheckHoldsNoOtherJournal(sweep.options_.own_folder()));
  for (const fs::path& folder : sweep.options_.reuse) FOOTHOLD_RETURN_IF_ERROR(sweep.Reuse(folder));
  if (sweep.begun_before_) return sweep;
  FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<Error> confined,
                            CheckWorlds(plan, sweep.options_.jobs));
  if (!confined.empty()) return confined.front();
  return sweep;
}

Status Sweep::Claim() {
  const fs::path folder = options_.own_folder();
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return reports::Unwritable(folder, "create the folder", error);
  // It is read again under the lock, since another sweep may have come and gone.
  begun_before_ = false;
  FOOTHOLD_ASSIGN_OR_RETURN(journal_, Journal::Open(folder / kJournalName, Reader()));
  if (!begun_before_) FOOTHOLD_RETURN_IF_ERROR(journal_->Append(kIdentityKey, identity_));
  for (size_t job = 0; job < entries_.size(); ++job) {
    if (!std::exchange(entries_[job].reused, false)) continue;
    FOOTHOLD_RETURN_IF_ERROR(journal_->Append(keys_[job], entries_[job].outcome));
  }
  return journal_->Sync();
}

Status Sweep::Run(const Progress& progress) {
  FOOTHOLD_CHECK(journal_ != nullptr, "a sweep runs in its own folder");
  const std::vector<size_t> pending = Pending();
  const auto runs = static_cast<int64_t>(PendingRuns());
  int64_t done = 0;
  FOOTHOLD_RETURN_IF_ERROR(
      DoJobs(*plan_, pending, options_.jobs, [&](size_t job, const std::string& outcome) -> Status {
        FOOTHOLD_RETURN_IF_ERROR(journal_->Append(keys_[job], outcome));
        TakeOutcome(keys_[job], outcome, /*reused=*/false);
        if (progress && job != plan_->replay_job()) progress(++done, runs);
        return {};
      }));
  return journal_->Sync();
}

Status Sweep::Refresh() {
  for (const fs::path& file : JournalsIn(options_.folder)) {
    if (journal_ && reports::IsSameFile(file, options_.own_folder() / kJournalName)) continue;
    FOOTHOLD_RETURN_IF_ERROR(ReadJournal(file, Reader()));
  }
  return {};
}

std::vector<size_t> Sweep::Missing() const {
  std::vector<size_t> jobs = Pending();
  std::erase_if(jobs, [&](size_t job) { return WasCutShort(entries_[job].status); });
  return jobs;
}

std::vector<size_t> Sweep::Pending() const {
  std::vector<size_t> jobs;
  for (size_t job = 0; job < entries_.size(); ++job) {
    const reports::RunStatus status = entries_[job].status;
    const bool wanted =
        status == reports::RunStatus::kMissing || (options_.retry && WasCutShort(status));
    if (wanted && IsMine(job)) jobs.push_back(job);
  }
  return jobs;
}

size_t Sweep::PendingRuns() const {
  return std::ranges::count_if(Pending(), [&](size_t job) { return job != plan_->replay_job(); });
}

size_t Sweep::ShareOfRuns() const {
  size_t runs = 0;
  for (size_t job = 0; job < plan_->runs(); ++job) runs += IsMine(job) ? 1 : 0;
  return runs;
}

reports::StudyRuns Sweep::Results() const {
  return Assemble(*plan_, [&](size_t job) { return DecodeOutcome(entries_[job].outcome); });
}

std::optional<std::string> Sweep::ReplayFailure() const {
  const std::optional<JobOutcome> outcome = DecodeOutcome(entries_[plan_->replay_job()].outcome);
  if (!outcome || outcome->run.failures.empty()) return std::nullopt;
  return outcome->run.failures.front();
}

bool Sweep::IsMine(size_t job) const {
  return !options_.shard || plan_->ShardOf(job, options_.shard->count) == options_.shard->index;
}

RecordVisitor Sweep::Reader() {
  return [this](uint64_t key, std::string_view value) -> Status {
    if (key == kIdentityKey) {
      begun_before_ = true;
      return CheckSameIdentity(identity_, value, options_.folder);
    }
    TakeOutcome(key, value, /*reused=*/false);
    return {};
  };
}

Status Sweep::Reuse(const fs::path& folder) {
  const std::vector<fs::path> files = JournalsIn(folder);
  if (files.empty())
    return Error{"usage", folder.string(), "holds no sweep journal to reuse runs from"};
  for (const fs::path& file : files) {
    FOOTHOLD_RETURN_IF_ERROR(ReadJournal(file, [&](uint64_t key, std::string_view value) {
      TakeOutcome(key, value, /*reused=*/true);
      return Status();
    }));
  }
  return {};
}

// The first outcome that ran to its end stands, however often a job was recorded.
void Sweep::TakeOutcome(uint64_t key, std::string_view outcome, bool reused) {
  const auto found = job_of_key_.find(key);
  if (found == job_of_key_.end() || !IsMine(found->second)) return;
  Entry& entry = entries_[found->second];
  if (entry.status != reports::RunStatus::kMissing && !WasCutShort(entry.status)) return;
  const std::optional<JobOutcome> decoded = DecodeOutcome(outcome);
  // Another study may have had another time limit.
  if (!decoded || (reused && WasCutShort(decoded->run.status))) return;
  entry = {decoded->run.status, reused, std::string(outcome)};
}

}  // namespace foothold::sim
