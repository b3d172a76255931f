#include "sim/sweep/slurm/subprocess.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "reports/store/file_system.h"

namespace foothold::sim {
namespace {

std::string WrittenTo(int descriptor) {
  std::string text(std::max<off_t>(lseek(descriptor, 0, SEEK_END), 0), '\0');
  text.resize(std::max<ssize_t>(pread(descriptor, text.data(), text.size(), 0), 0));
  return text;
}

// Ends with a null.
std::vector<char*> EnvironmentWithout(std::string_view prefix) {
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (prefix.empty() || !std::string_view(*variable).starts_with(prefix))
      variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  return variables;
}

}  // namespace

Result<ProgramOutput> RunProgram(std::span<const std::string> words,
                                 std::string_view hidden_prefix) {
  const auto failure = [&](int cause) {
    return Error{"program.not_started", "",
                 reports::Cannot("run " + words.front(), {cause, std::generic_category()})};
  };
  // Files in memory: unlike pipes, they never fill up.
  const int out = memfd_create("out", MFD_CLOEXEC);
  const int err = memfd_create("err", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const absl::Cleanup release = [&] {
    posix_spawn_file_actions_destroy(&actions);
    close(out);
    close(err);
  };
  if (out < 0 || err < 0) return failure(errno);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);

  std::vector<std::string> copies(words.begin(), words.end());
  std::vector<char*> arguments(copies.size() + 1);
  std::ranges::transform(copies, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int cause = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(),
                                 EnvironmentWithout(hidden_prefix).data());
  if (cause != 0) return failure(cause);
  int wait_status = 0;
  while (waitpid(child, &wait_status, 0) < 0 && errno == EINTR) continue;
  return ProgramOutput{wait_status == 0, WrittenTo(out), WrittenTo(err)};
}

}  // namespace foothold::sim
