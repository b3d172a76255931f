#include "sim/sweep/process_pool.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>

#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using testing::HasSubstr;

std::map<size_t, TaskEnd> EndsOf(size_t count, const PoolOptions& options,
                                 const std::function<std::string(size_t)>& task) {
  std::map<size_t, TaskEnd> ends;
  const Status status = RunInProcesses(count, options, task, [&](size_t index, TaskEnd end) {
    EXPECT_TRUE(ends.emplace(index, std::move(end)).second);
    return Status();
  });
  EXPECT_TRUE(status.ok());
  EXPECT_EQ(ends.size(), count);
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child is left";
  return ends;
}

std::string HangForEver() {
  while (true) pause();
}

TEST(ProcessPool, ReturnsEveryReplyWhole) {
  const auto reply = [](size_t index) {
    return std::string(index == 7 ? 3'000'000 : index, static_cast<char>(index));
  };
  for (const auto& [index, end] : EndsOf(200, {.jobs = 3}, reply)) {
    EXPECT_EQ(end.kind, TaskEnd::Kind::kFinished);
    EXPECT_TRUE(end.text == reply(index)) << index;
  }
  EndsOf(0, {.jobs = 3}, reply);
}

TEST(ProcessPool, ACrashCostsOneTask) {
  const auto ends = EndsOf(9, {.jobs = 2}, [](size_t index) -> std::string {
    const rlimit no_core = {};
    setrlimit(RLIMIT_CORE, &no_core);
    if (index == 1) std::abort();
    if (index == 3) _exit(4);
    if (index == 5) throw std::runtime_error("oops");
    if (index == 7) kill(getpid(), SIGKILL);
    return "fine";
  });
  for (const auto& [index, end] : ends)
    EXPECT_EQ(end.kind, index % 2 == 1 ? TaskEnd::Kind::kCrashed : TaskEnd::Kind::kFinished);
  EXPECT_THAT(ends.at(1).text, HasSubstr("signal 6"));
  EXPECT_THAT(ends.at(3).text, HasSubstr("status 4"));
  EXPECT_THAT(ends.at(5).text, HasSubstr("oops"));
  EXPECT_THAT(ends.at(7).text, HasSubstr("signal 9"));
}

TEST(ProcessPool, AHangCostsOneTask) {
  const auto ends = EndsOf(3, {.jobs = 1, .time_limit_seconds = 1},
                           [](size_t index) { return index == 1 ? HangForEver() : "fine"; });
  EXPECT_EQ(ends.at(0).text, "fine");
  EXPECT_EQ(ends.at(1).kind, TaskEnd::Kind::kTimedOut);
  EXPECT_EQ(ends.at(2).text, "fine");
}

TEST(ProcessPool, TriesAgainAfterAKillFromOutside) {
  const ScratchFolder folder;
  const auto ends = EndsOf(1, {}, [&](size_t) {
    if (std::filesystem::create_directory(folder.path() / "tried")) kill(getpid(), SIGTERM);
    return std::string("fine");
  });
  EXPECT_EQ(ends.at(0).text, "fine");
}

TEST(ProcessPool, AnErrorEndsTheOtherTasks) {
  const Status status = RunInProcesses(
      5, {.jobs = 2}, [](size_t index) { return index == 0 ? HangForEver() : "fine"; },
      [](size_t, const TaskEnd&) { return Error{"full"}; });
  ASSERT_FALSE(status.ok());
  EXPECT_EQ(status.error().code, "full");
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(ProcessPool, ChildrenDieWithAKilledParent) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const pid_t parent = fork();
  ASSERT_GE(parent, 0);
  if (parent == 0) {
    EndsOf(2, {.jobs = 2},
           [&](size_t) { return write(ends[1], "x", 1) == 1 ? HangForEver() : ""; });
    _exit(0);
  }
  close(ends[1]);
  char byte = 0;
  for (int child = 0; child < 2; ++child) EXPECT_EQ(read(ends[0], &byte, 1), 1);
  kill(parent, SIGKILL);
  waitpid(parent, nullptr, 0);
  // The pipe ends when the last process that holds it has gone.
  alarm(60);
  EXPECT_EQ(read(ends[0], &byte, 1), 0);
  alarm(0);
  close(ends[0]);
}

}  // namespace
}  // namespace foothold::sim
