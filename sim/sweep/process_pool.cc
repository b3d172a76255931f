#include "sim/sweep/process_pool.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <exception>
#include <format>
#include <optional>
#include <utility>
#include <vector>

#include "reports/store/file_system.h"

namespace foothold::sim {
namespace {

using Task = std::function<std::string(size_t)>;

constexpr int kPollMilliseconds = 100;
// A longer gap between two looks at the clock means that the program was suspended.
constexpr double kLongestGapSeconds = 1;

// Comes before the text of a reply.
struct ReplyHead {
  uint64_t size = 0;
  uint64_t threw = 0;
};

bool SendAll(int channel, const void* data, size_t size) {
  for (size_t sent = 0; sent < size;) {
    const ssize_t count =
        send(channel, static_cast<const char*>(data) + sent, size - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    sent += std::max<ssize_t>(count, 0);
  }
  return true;
}

// The life of a child. It must never return into its copy of the parent's stack.
[[noreturn]] void Serve(int channel, pid_t parent, const Task& task) noexcept {
  // The parent may have died before the first call took effect.
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(1);
  while (true) {
    size_t index = 0;
    const ssize_t count = recv(channel, &index, sizeof index, MSG_WAITALL);
    if (count < 0 && errno == EINTR) continue;
    if (count != sizeof index) _exit(0);
    ReplyHead head;
    std::string text;
    try {
      text = task(index);
    } catch (const std::exception& error) {
      text = std::format("it threw an exception: {}", error.what());
      head.threw = 1;
    }
    head.size = text.size();
    if (!SendAll(channel, &head, sizeof head) || !SendAll(channel, text.data(), text.size()))
      _exit(1);
  }
}

bool WasKilledFromOutside(int wait_status) {
  constexpr std::array kSignals = {SIGKILL, SIGTERM, SIGINT, SIGHUP};
  return WIFSIGNALED(wait_status) && std::ranges::count(kSignals, WTERMSIG(wait_status)) > 0;
}

std::string DeathInWords(int wait_status) {
  if (!WIFSIGNALED(wait_status))
    return std::format("its process exited with status {}", WEXITSTATUS(wait_status));
  const int signal = WTERMSIG(wait_status);
  return std::format("its process died of signal {} ({}){}", signal, strsignal(signal),
                     signal == SIGKILL ? ", perhaps because memory ran out" : "");
}

// One place in the pool, and the child that fills it, if any.
class PoolWorker {
 public:
  PoolWorker() = default;
  PoolWorker(const PoolWorker&) = delete;
  PoolWorker& operator=(const PoolWorker&) = delete;
  ~PoolWorker() { Stop(); }

  Status Begin(size_t index, const Task& task) {
    if (child_ < 0) FOOTHOLD_RETURN_IF_ERROR(Fork(task));
    index_ = index;
    seconds_ = 0;
    // If this fails the child is dead, which Look() will find.
    SendAll(channel_, &index, sizeof index);
    return {};
  }

  // The end of its task, if that has come. `seconds` have passed since the last look.
  Result<std::optional<TaskEnd>> Look(double seconds, double limit, const Task& task) {
    const bool alive = Receive();
    seconds_ += seconds;
    std::optional<TaskEnd> end = TakeReply();
    if (!end && !alive) {
      const int wait_status = Stop();
      if (WasKilledFromOutside(wait_status) && !std::exchange(second_try_, true)) {
        FOOTHOLD_RETURN_IF_ERROR(Begin(*index_, task));
        return end;
      }
      end = {TaskEnd::Kind::kCrashed, DeathInWords(wait_status)};
    } else if (!end && limit > 0 && seconds_ > limit) {
      end = {TaskEnd::Kind::kTimedOut,
             std::format("it was ended at the time limit of {} s", limit)};
    }
    if (!end) return end;
    if (!alive || end->kind != TaskEnd::Kind::kFinished) Stop();
    index_.reset();
    second_try_ = false;
    return end;
  }

  const std::optional<size_t>& index() const { return index_; }
  int channel() const { return channel_; }

 private:
  Status Fork(const Task& task) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      return Error{kPoolFailed, "", reports::Cannot("start a process")};
    const pid_t parent = getpid();
    child_ = fork();
    if (child_ == 0) Serve(ends[1], parent, task);
    const std::error_code cause(errno, std::generic_category());
    close(ends[1]);
    channel_ = ends[0];
    if (child_ < 0) return Error{kPoolFailed, "", reports::Cannot("start a process", cause)};
    return {};
  }

  // Returns the child's wait status.
  int Stop() {
    int wait_status = 0;
    if (child_ > 0) {
      kill(child_, SIGKILL);
      while (waitpid(child_, &wait_status, 0) < 0 && errno == EINTR) continue;
    }
    if (channel_ >= 0) close(channel_);
    child_ = -1;
    channel_ = -1;
    received_.clear();
    return wait_status;
  }

  // Takes what has arrived. Returns whether more can come.
  bool Receive() {
    std::array<char, 1 << 16> buffer;
    ssize_t count = 0;
    while ((count = recv(channel_, buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0)
      received_.append(buffer.data(), count);
    return count < 0 && (errno == EAGAIN || errno == EINTR);
  }

  std::optional<TaskEnd> TakeReply() {
    ReplyHead head;
    if (received_.size() < sizeof head) return std::nullopt;
    std::memcpy(&head, received_.data(), sizeof head);
    if (received_.size() - sizeof head < head.size) return std::nullopt;
    return TaskEnd{head.threw != 0 ? TaskEnd::Kind::kCrashed : TaskEnd::Kind::kFinished,
                   std::exchange(received_, {}).substr(sizeof head)};
  }

  pid_t child_ = -1;
  int channel_ = -1;
  std::optional<size_t> index_;  // Of its task.
  bool second_try_ = false;
  double seconds_ = 0;
  std::string received_;
};

// Until a busy worker has something to say, or it is time to look at the limits. Returns the
// seconds that the workers are charged for it.
double WaitForNews(const std::vector<PoolWorker>& workers) {
  std::vector<pollfd> channels;
  for (const PoolWorker& worker : workers) {
    if (worker.index()) channels.push_back({worker.channel(), POLLIN, 0});
  }
  const auto began = std::chrono::steady_clock::now();
  poll(channels.data(), channels.size(), kPollMilliseconds);
  const std::chrono::duration<double> gap = std::chrono::steady_clock::now() - began;
  return std::min(gap.count(), kLongestGapSeconds);
}

}  // namespace

std::optional<reports::RunResult> RunCutShort(const TaskEnd& end) {
  using enum reports::RunStatus;
  if (end.kind == TaskEnd::Kind::kFinished) return std::nullopt;
  return reports::RunResult{.status = end.kind == TaskEnd::Kind::kCrashed ? kCrashed : kTimedOut,
                            .failures = {end.text}};
}

Status RunInProcesses(size_t count, const PoolOptions& options, const Task& task,
                      const std::function<Status(size_t task, TaskEnd end)>& on_end) {
  FOOTHOLD_CHECK(options.jobs > 0, "a pool has a worker");
  std::vector<PoolWorker> workers(std::min<size_t>(options.jobs, count));
  for (size_t begun = 0, ended = 0; ended < count;) {
    for (PoolWorker& worker : workers) {
      if (!worker.index() && begun < count) FOOTHOLD_RETURN_IF_ERROR(worker.Begin(begun++, task));
    }
    const double seconds = WaitForNews(workers);
    for (PoolWorker& worker : workers) {
      const std::optional<size_t> index = worker.index();
      if (!index) continue;
      FOOTHOLD_ASSIGN_OR_RETURN(std::optional<TaskEnd> end,
                                worker.Look(seconds, options.time_limit_seconds, task));
      if (!end) continue;
      ++ended;
      FOOTHOLD_RETURN_IF_ERROR(on_end(*index, *std::move(end)));
    }
  }
  return {};
}

}  // namespace foothold::sim
