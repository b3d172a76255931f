#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <format>

#include "foothold/core/hash.h"
#include "reports/format/shell.h"
#include "reports/format/text.h"
#include "reports/store/file_system.h"
#include "scenarios/loading/text/words.h"
#include "sim/sweep/slurm/cluster.h"

namespace foothold::sim {
namespace {

using reports::ShellWord;

namespace fs = std::filesystem;

// Slurm's own messages, as of a time limit, go to the file that this pattern names. A backslash
// switches a pattern off, so with one they are lost, and the log has only what the script sends.
std::string LogPattern(const JobArray& array) {
  const fs::path log = array.LogFile("%a");
  const std::string folder = log.parent_path().string();
  if (folder.find('\\') != std::string::npos) return "/dev/null";
  return fs::path(absl::StrReplaceAll(folder, {{"%", "%%"}})) / log.filename();
}

}  // namespace

std::string JobArray::Name() const {
  return std::format("foothold-{:016x}",
                     Hasher().Add(reports::RealPath(ScriptFile()).string()).value());
}

fs::path JobArray::ScriptFile() const { return working_folder / folder / "slurm" / "job.sh"; }

fs::path JobArray::LogFile(std::string_view task) const {
  return ScriptFile().replace_filename(std::format("task_{}.log", task));
}

std::string JobArray::Script() const {
  std::string options = retry ? " --retry" : "";
  for (const std::string& word : plugin_arguments) options += " " + ShellWord(word);
  return std::format(
      "{7}"
      "exec >>{0}/task_\"$SLURM_ARRAY_TASK_ID\".log 2>&1\n"
      "cd {1} || exit 2\n"
      "exec {2} sweep --out {3} --shard \"$SLURM_ARRAY_TASK_ID/{4}\" \\\n"
      "  --jobs \"${{SLURM_CPUS_PER_TASK:-1}}\"{5} -- {6}\n",
      ShellWord(ScriptFile().parent_path().string()), ShellWord(working_folder.string()),
      ShellWord(program.string()), ShellWord(("." / folder).string()), tasks, options,
      ShellWord(study.string()), kScriptBeginning);
}

std::vector<std::string> JobArray::SubmitCommand(const std::set<uint64_t>& wanted_tasks) const {
  std::vector<std::string> words = {"sbatch"};
  if (cores) words.push_back(std::format("--cpus-per-task={}", *cores));
  words.insert(words.end(), sbatch_options.begin(), sbatch_options.end());
  const std::string limit = throttle ? std::format("%{}", *throttle) : "";
  words.insert(
      words.end(),
      {"--open-mode=append", "--parsable", "--job-name=" + Name(),
       "--array=" +
           reports::NumberRanges(std::vector(wanted_tasks.begin(), wanted_tasks.end()), "-", ",") +
           limit,
       "--output=" + LogPattern(*this), ScriptFile().string()});
  return words;
}

Status CheckSbatchOptions(std::span<const std::string> options) {
  constexpr auto kOurs = std::to_array<std::string_view>(
      {"--job-name", "--open-mode", "--output", "--test-only", "--wait", "--wrap"});
  for (const std::string& option : options) {
    const std::string name = option.substr(0, option.find('='));
    const auto refuse = [&](std::string_view cause) {
      return Error{"usage", "--sbatch", std::format("{} {}", scenarios::Quoted(option), cause)};
    };
    if (!name.starts_with("--") || name == "--" || name.find(' ') != std::string::npos)
      return refuse("is not one long option, as in --sbatch=--time=2:00:00");
    if (name == "--clusters" || name == "--cluster")
      return refuse("would hide the job from squeue; set SLURM_CLUSTERS instead");
    // sbatch takes any beginning of an option's name for the option.
    const auto is_meant = [&](std::string_view ours) { return ours.starts_with(name); };
    if (is_meant("--array"))
      return refuse(
          "conflicts with an option that the sweep sets itself; see --tasks and --throttle");
    if (std::ranges::any_of(kOurs, is_meant))
      return refuse("conflicts with an option that the sweep sets itself");
  }
  return {};
}

}  // namespace foothold::sim
