#include "sim/sweep/slurm/cluster.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <format>
#include <fstream>
#include <map>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "reports/store/file_system.h"
#include "reports/store/output_folder.h"
#include "sim/sweep/slurm/subprocess.h"

namespace foothold::sim {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr int kMostFailedQueries = 10;  // In a row.
constexpr size_t kMostTasksExplained = 5;
constexpr size_t kLogLinesShown = 3;

struct QueuedTask {
  std::string job;
  std::string task;
  std::string state;
  std::string reason;

  // A state that is unknown to us counts as alive.
  bool IsAlive() const {
    constexpr auto kEnds = std::to_array<std::string_view>(
        {"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY",
         "PREEMPTED", "REVOKED", "TIMEOUT"});
    return std::ranges::count(kEnds, state) == 0;
  }
};

std::string OnOneLine(std::string_view text) {
  return absl::StrJoin(absl::StrSplit(text, '\n', absl::SkipWhitespace()), "; ");
}

// What the program printed. Its complaints are the error's message.
Result<ProgramOutput> AskSlurm(const std::vector<std::string>& words) {
  // A user's defaults for squeue, such as SQUEUE_PARTITION, would hide our tasks. sbatch hands its
  // environment on to the tasks, and gets all of it.
  const Result<ProgramOutput> output =
      RunProgram(words, words.front() == "squeue" ? "SQUEUE_" : "");
  if (!output.ok()) return Error{output.error().code, "--slurm", output.error().message};
  if (output->succeeded) return *output;
  return Error{"slurm.refused", "--slurm",
               std::format("{} failed: {}", words.front(), OnOneLine(output->err))};
}

// Those that have just ended are listed too.
Result<std::vector<QueuedTask>> ListTasks(const JobArray& array) {
  std::vector<std::string> words = {"squeue",
                                    "--noheader",
                                    "--all",
                                    "--array",
                                    "--states=all",
                                    "--format=%F|%K|%T|%r",
                                    std::format("--user={}", getuid()),
                                    "--name=" + array.Name()};
  // Both programs obey SLURM_CLUSTERS, but only sbatch obeys this.
  if (const char* clusters = std::getenv("SBATCH_CLUSTERS");
      clusters != nullptr && *clusters != '\0' && std::getenv("SLURM_CLUSTERS") == nullptr)
    words.push_back(std::format("--clusters={}", clusters));
  FOOTHOLD_ASSIGN_OR_RETURN(const ProgramOutput output, AskSlurm(words));
  std::vector<QueuedTask> tasks;
  for (const std::string_view line : absl::StrSplit(output.out, '\n')) {
    const std::vector<std::string> cells = absl::StrSplit(line, absl::MaxSplits('|', 3));
    if (cells.size() == 4) tasks.push_back({cells[0], cells[1], cells[2], cells[3]});
  }
  return tasks;
}

// The number on a line "4711" or "4711;cluster". A site's wrapper may print other lines too.
std::optional<std::string> JobInReply(std::string_view reply) {
  for (const std::string_view line : absl::StrSplit(reply, '\n')) {
    const std::string_view number = line.substr(0, line.find(';'));
    if (reports::NumberIn<uint64_t>(number)) return std::string(number);
  }
  return std::nullopt;
}

// The most tasks that the cluster takes in an array, if it says. Either of two settings limits it.
std::optional<uint64_t> LargestArray() {
  const Result<ProgramOutput> config = AskSlurm({"scontrol", "show", "config"});
  if (!config.ok()) return std::nullopt;
  const std::vector<std::string_view> words =
      absl::StrSplit(config->out, absl::ByAnyChar(" =,\n"), absl::SkipEmpty());
  std::optional<uint64_t> largest;
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i] != "MaxArraySize" && words[i] != "max_array_tasks") continue;
    const std::optional<uint64_t> limit = reports::NumberIn<uint64_t>(words[i + 1]);
    if (limit && (!largest || *limit < *largest)) largest = limit;
  }
  return largest;
}

// sbatch says only "Invalid job array specification" of an array that is too large.
Error ExplainRefusal(const Error& refusal, uint64_t tasks) {
  if (refusal.message.find("job array") == std::string::npos) return refusal;
  const std::optional<uint64_t> largest = LargestArray();
  if (!largest || tasks <= *largest) return refusal;
  if (*largest == 0)
    return {refusal.code, "--slurm", "this cluster allows no job arrays: its MaxArraySize is 0"};
  return {refusal.code, "--tasks",
          std::format("this cluster allows at most {0} tasks in an array (see MaxArraySize), not "
                      "{1}; give --tasks {0} or fewer, and each does more of the runs",
                      *largest, tasks)};
}

Status CheckHoldsNoOtherScript(const JobArray& array) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> script,
                            reports::ReadIfPresent(array.ScriptFile()));
  if (!script || script->starts_with(kScriptBeginning)) return {};
  return Error{"usage", array.ScriptFile().string(),
               "was not written by a sweep, and would be lost; move it, or give another --out"};
}

// "2 running, 14 pending (Resources)". Empty if none is alive.
std::string LivingTasksInWords(const std::vector<QueuedTask>& tasks) {
  std::map<std::string, int> counts;
  for (const QueuedTask& task : tasks) {
    const bool explained = task.state == "PENDING" && task.reason != "None";
    if (task.IsAlive())
      ++counts[absl::AsciiStrToLower(task.state) + (explained ? " (" + task.reason + ")" : "")];
  }
  return absl::StrJoin(counts, ", ", [](std::string* text, const auto& entry) {
    *text += std::format("{} {}", entry.second, entry.first);
  });
}

std::deque<std::string> LastLinesOf(const std::filesystem::path& file) {
  std::deque<std::string> lines;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) lines.push_back(line);
    if (lines.size() > kLogLinesShown) lines.pop_front();
  }
  return lines;
}

class ClusterSweep {
 public:
  ClusterSweep(Sweep& sweep, const JobArray& array,
               const std::function<void(const std::string&)>& tell, const Progress& progress)
      : sweep_(sweep), array_(array), tell_(tell), progress_(progress) {}

  Status Run() {
    FOOTHOLD_ASSIGN_OR_RETURN(tasks_, ListTasks(array_));
    const auto living = std::ranges::find_if(tasks_, &QueuedTask::IsAlive);
    if (living != tasks_.end()) {
      job_ = living->job;
      tell_(std::format("Job {} is already running in this folder. Waiting for it.", job_));
      FOOTHOLD_RETURN_IF_ERROR(Wait());
    }
    FOOTHOLD_RETURN_IF_ERROR(sweep_.Refresh());
    const std::set<uint64_t> wanted = TasksWithWork(sweep_, array_.tasks);
    if (wanted.empty()) return {};
    FOOTHOLD_RETURN_IF_ERROR(Submit(wanted));
    FOOTHOLD_RETURN_IF_ERROR(Wait());
    ExplainMissingJobs();
    return {};
  }

 private:
  Status Submit(const std::set<uint64_t>& wanted) {
    FOOTHOLD_RETURN_IF_ERROR(CheckHoldsNoOtherScript(array_));
    std::vector<reports::OutputFile> files = {{array_.ScriptFile().filename(), array_.Script()}};
    // An old log would explain an old failure.
    for (const uint64_t task : wanted)
      files.push_back({array_.LogFile(std::to_string(task)).filename()});
    FOOTHOLD_RETURN_IF_ERROR(reports::WriteFiles(array_.ScriptFile().parent_path(), files));
    const Result<ProgramOutput> reply = AskSlurm(array_.SubmitCommand(wanted));
    if (!reply.ok()) return ExplainRefusal(reply.error(), array_.tasks);
    if (!reply->err.empty()) tell_(OnOneLine(reply->err));
    const std::optional<std::string> job = JobInReply(reply->out);
    FOOTHOLD_ASSIGN_OR_RETURN(job_, job ? *job : NewJobInQueue());
    tell_(
        std::format("Submitted job {0}, an array of {1}. It goes on if you stop this command, and "
                    "the same command then waits for it again. `scancel {0}` ends it.",
                    job_, reports::Counted(wanted.size(), "task")));
    return {};
  }

  // With --quiet, sbatch does not print the job's number.
  Result<std::string> NewJobInQueue() const {
    const Result<std::vector<QueuedTask>> tasks = ListTasks(array_);
    if (!tasks.ok()) return Error{kQueueLost, "--slurm", tasks.error().message};
    for (const QueuedTask& task : *tasks) {
      if (std::ranges::count(tasks_, task.job, &QueuedTask::job) == 0) return task.job;
    }
    return Error{"slurm.refused", "--slurm", "sbatch succeeded, but the queue has no new job"};
  }

  // Asks less and less often, to spare the controller.
  Status Wait() {
    const int64_t total = std::ssize(sweep_.Missing());
    std::string told;
    int failed_queries = 0;
    for (Seconds pause(0.25);; pause = std::min(1.2 * pause, Seconds(30))) {
      std::this_thread::sleep_for(pause);
      const Result<std::vector<QueuedTask>> tasks = ListTasks(array_);
      if (!tasks.ok() && ++failed_queries < kMostFailedQueries) {
        pause *= 2;
        continue;
      }
      if (!tasks.ok()) return Error{kQueueLost, "--slurm", tasks.error().message};
      failed_queries = 0;
      tasks_ = *tasks;
      // After the queue was asked, so that nothing that a task did before it ended is overlooked.
      FOOTHOLD_RETURN_IF_ERROR(sweep_.Refresh());
      const std::string state = LivingTasksInWords(tasks_);
      if (state.empty()) return {};
      if (state != std::exchange(told, state)) tell_(std::format("Job {}: {}.", job_, state));
      if (progress_) progress_(total - std::ssize(sweep_.Missing()), total);
    }
  }

  void ExplainMissingJobs() const {
    std::map<uint64_t, size_t> missing;
    for (const size_t job : sweep_.Missing())
      missing[sweep_.plan().ShardOf(job, array_.tasks)] +=
          job == sweep_.plan().replay_job() ? 0 : 1;
    size_t explained = 0;
    for (const auto& [task, runs] : missing) {
      if (explained++ < kMostTasksExplained) Explain(std::to_string(task), runs);
    }
    if (explained > kMostTasksExplained)
      tell_(std::format("{} more left work undone.", explained - kMostTasksExplained));
  }

  void Explain(const std::string& task, size_t runs) const {
    const auto listed = std::ranges::find_if(
        tasks_, [&](const QueuedTask& other) { return other.job == job_ && other.task == task; });
    const std::deque<std::string> lines = LastLinesOf(array_.LogFile(task));
    tell_(std::format(
        "Task {}_{} ended{} with {} not done. {}", job_, task,
        listed == tasks_.end() ? "" : " as " + listed->state, reports::Counted(runs, "run"),
        lines.empty() ? "It wrote no log: it never began, or its node cannot write to the folder."
                      : array_.LogFile(task).string() + " ends:"));
    for (const std::string& line : lines) tell_("  " + line);
  }

  Sweep& sweep_;
  const JobArray& array_;
  const std::function<void(const std::string&)>& tell_;
  const Progress& progress_;
  std::string job_;                // Slurm's number for the array.
  std::vector<QueuedTask> tasks_;  // As they were last seen.
};

}  // namespace

std::set<uint64_t> TasksWithWork(const Sweep& sweep, uint64_t tasks) {
  std::set<uint64_t> wanted;
  for (const size_t job : sweep.Pending()) wanted.insert(sweep.plan().ShardOf(job, tasks));
  return wanted;
}

Status RunOnSlurm(Sweep& sweep, const JobArray& array,
                  const std::function<void(const std::string&)>& tell, const Progress& progress) {
  return ClusterSweep(sweep, array, tell, progress).Run();
}

}  // namespace foothold::sim
