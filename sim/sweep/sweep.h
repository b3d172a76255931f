// Runs a study, or what is left of it. docs/studies.md is the guide.
#ifndef FOOTHOLD_SIM_SWEEP_SWEEP_H_
#define FOOTHOLD_SIM_SWEEP_SWEEP_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "foothold/core/result.h"
#include "reports/format/text.h"
#include "reports/model/study_runs.h"
#include "reports/store/file_names.h"
#include "sim/experiment/run.h"
#include "sim/sweep/journal.h"
#include "sim/sweep/sweep_plan.h"

namespace foothold::sim {

// One of `count` parts of some work, counting from 0.
struct Shard {
  uint64_t index = 0;
  uint64_t count = 1;

  std::string FolderName() const { return reports::ShardName(index, count); }
};

// Reads the "I/N" of --shard.
inline Result<Shard> ReadShard(std::string_view text) {
  if (const size_t slash = text.find('/'); slash != std::string_view::npos) {
    const std::optional<uint64_t> index = reports::NumberIn<uint64_t>(text.substr(0, slash));
    const std::optional<uint64_t> count = reports::NumberIn<uint64_t>(text.substr(slash + 1));
    if (index && count && *index < *count) return Shard{*index, *count};
  }
  return Error{"usage", "--shard",
               std::format("expected I/N, with I from 0 to N - 1, not '{}'", text)};
}

struct SweepOptions {
  std::filesystem::path folder;  // Of the whole study. Not empty.
  std::optional<Shard> shard;    // Works in a subfolder, on its share of the jobs.
  int jobs = 1;
  bool retry = false;  // Runs again what crashed or timed out before.
  // Folders of other studies, from which to take the runs that this one has too.
  std::vector<std::filesystem::path> reuse;

  std::filesystem::path own_folder() const { return shard ? folder / shard->FolderName() : folder; }
};

// A plan, and the outcomes that the journals of a folder and of its shards hold for it.
class Sweep {
 public:
  // Reads the folders, and builds every world unless that was done before. Writes nothing. A folder
  // with the results of another study or program is "not_comparable". `plan` must outlive the
  // sweep.
  static Result<Sweep> Prepare(const SweepPlan& plan, SweepOptions options);

  // Creates its own folder, and keeps other sweeps out of it until this one is destroyed.
  Status Claim();
  // Runs the pending jobs. Requires Claim(). After an error, all that was done is in the journal.
  Status Run(const Progress& progress = {});
  // Reads what other processes have added to the other journals.
  Status Refresh();

  // This shard's jobs that have no outcome, in order.
  std::vector<size_t> Missing() const;
  // The missing jobs, and those that are to be retried.
  std::vector<size_t> Pending() const;
  // How many pending jobs are runs, and not the replay page.
  size_t PendingRuns() const;
  // How many of the plan's runs belong to this shard.
  size_t ShareOfRuns() const;

  // The runs of other shards are missing.
  reports::StudyRuns Results() const;
  // Why there is no replay page, if making it failed.
  std::optional<std::string> ReplayFailure() const;

  const SweepPlan& plan() const { return *plan_; }
  const SweepOptions& options() const { return options_; }

 private:
  // What is known of a job. It stays empty for another shard's job.
  struct Entry {
    reports::RunStatus status = reports::RunStatus::kMissing;
    bool reused = false;  // From another study's journal, and not yet in this one's.
    std::string outcome;
  };

  Sweep(const SweepPlan& plan, SweepOptions options);

  bool IsMine(size_t job) const;
  // For a journal that must be this study's.
  RecordVisitor Reader();
  Status Reuse(const std::filesystem::path& folder);
  void TakeOutcome(uint64_t key, std::string_view outcome, bool reused);

  const SweepPlan* plan_;
  SweepOptions options_;
  std::string identity_;
  std::vector<uint64_t> keys_;                       // [job]
  std::unordered_map<uint64_t, size_t> job_of_key_;  // Only for looking up.
  std::vector<Entry> entries_;                       // [job]
  bool begun_before_ = false;
  std::unique_ptr<Journal> journal_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_SWEEP_H_
