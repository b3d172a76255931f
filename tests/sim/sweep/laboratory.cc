#include "tests/sim/sweep/laboratory.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iterator>
#include <set>

#include "sim/sweep/journal.h"

namespace foothold::sim {

namespace fs = std::filesystem;

Running::Running(const fs::path& working_folder, const std::vector<std::string>& arguments,
                 const std::function<void()>& prepare) {
  std::vector<std::string> words = {FOOTHOLD_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  const fs::path out = streams_.Write("out", "");
  const fs::path err = streams_.Write("err", "");
  id_ = fork();
  if (id_ != 0) return;
  dup2(open(out.c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  dup2(open(err.c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  if (prepare) prepare();
  if (chdir(working_folder.c_str()) == 0) execv(pointers[0], pointers.data());
  _exit(127);
}

Outcome Running::Wait() {
  int status = 0;
  EXPECT_EQ(waitpid(id_, &status, 0), id_);
  id_ = -1;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          Contents(streams_.path() / "out"), ErrorsSoFar()};
}

void Running::Kill() {
  if (id_ <= 0) return;
  kill(id_, SIGKILL);
  Wait();
}

void WaitUntil(const std::function<bool()>& condition) {
  for (int look = 0; look < 12'000; ++look) {
    if (condition()) return;
    usleep(5000);
  }
  ADD_FAILURE() << "waited in vain";
}

Laboratory::Laboratory() {
  Write("yard.map",
        "type octile\nheight 4\nwidth 9\nmap\n.........\n...@.....\n.....@...\n.........\n");
  Write("yard.txtpb", R"(
      max_ticks: 90 tick_rate_hz: 10
      world { grid { file: "yard.map" } }
      crowds { count: 3 on_arrival: NEW_GOAL }
      churn { obstacles_per_second: 2 mean_lifetime_seconds: 2 }
      navigation { ghost_agents: true })");
}

fs::path Laboratory::WriteStudy(const std::string& text) const {
  return Write("s.txtpb", "scenarios { file: 'yard.txtpb' }\n" + text);
}

Outcome Laboratory::Run(const std::vector<std::string>& arguments) const {
  return Running(path(), arguments).Wait();
}

std::map<std::string, std::string> Laboratory::Results(const fs::path& folder) const {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(path() / folder)) {
    const std::string name = entry.path().lexically_relative(path() / folder).string();
    const bool wanted = name != "journal" && !name.starts_with("shard_") &&
                        !name.starts_with("slurm/") && !name.ends_with("timings.csv");
    if (wanted && entry.is_regular_file()) files[name] = Contents(entry.path());
  }
  EXPECT_TRUE(files.contains("runs.csv") && files.contains("report.html")) << folder;
  return files;
}

std::vector<std::string> Laboratory::Differences(const fs::path& a, const fs::path& b) const {
  const std::map<std::string, std::string> ours = Results(a);
  const std::map<std::string, std::string> theirs = Results(b);
  std::vector<std::pair<std::string, std::string>> odd;
  std::ranges::set_symmetric_difference(ours, theirs, std::back_inserter(odd));
  std::set<std::string> names;
  for (const auto& [name, contents] : odd) names.insert(name);
  return {names.begin(), names.end()};
}

std::vector<uint64_t> Laboratory::Recorded(const fs::path& folder) const {
  std::vector<uint64_t> keys;
  const Status read = ReadJournal(path() / folder / "journal", [&](uint64_t key, std::string_view) {
    keys.push_back(key);
    return Status();
  });
  EXPECT_TRUE(read.ok());
  return keys;
}

}  // namespace foothold::sim
