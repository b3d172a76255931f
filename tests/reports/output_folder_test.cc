#include "reports/store/output_folder.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "reports/store/draft.h"
#include "tests/support/files.h"

namespace foothold::reports {
namespace {

namespace fs = std::filesystem;

class OutputFolderTest : public testing::Test {
 protected:
  using Names = std::set<std::string>;

  Names FileNames() const {
    Names names;
    for (const fs::path& file : fs::recursive_directory_iterator(scratch_.path())) {
      if (!fs::is_directory(file)) names.insert(file.lexically_relative(scratch_.path()));
    }
    return names;
  }

  // The signal that ended a child process which did this, or 0.
  static int SignalOfChild(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child == 0) {
      std::signal(SIGINT, SIG_DFL);
      work();
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }

  // Sends the signal at the worst time: all drafts have names, and none is published.
  int SignalWhileWriting(int signal) const {
    scratch_.Write("runs.csv", "old");
    const std::vector<OutputFile> files = {{"runs.csv", "new"}, {"figures/a.svg", "a"}};
    return SignalOfChild([&] {
      static_cast<void>(WriteFilesKeepingEarlier(scratch_.path(), files,
                                                 [&](const fs::path&) { std::raise(signal); }));
    });
  }

  ScratchFolder scratch_;
};

TEST_F(OutputFolderTest, CtrlCWaitsUntilTheFilesAreInPlace) {
  EXPECT_EQ(SignalWhileWriting(SIGINT), SIGINT);
  EXPECT_EQ(FileNames(),
            (Names{"earlier-1/runs.csv", "runs.csv", "figures/a.svg", "figures/.written"}));
  EXPECT_EQ(Contents(scratch_.path() / "runs.csv"), "new");
}

TEST_F(OutputFolderTest, ALaterWriteRemovesTheDraftsOfAKilledOne) {
  EXPECT_EQ(SignalWhileWriting(SIGKILL), SIGKILL);
  EXPECT_THAT(FileNames(), testing::Contains(testing::EndsWith(".part")).Times(3));
  const std::vector<OutputFile> others = {{"other.csv", "o"}, {"figures/b.svg", "b"}};
  ASSERT_TRUE(WriteFiles(scratch_.path(), others).ok());
  EXPECT_EQ(FileNames(),
            (Names{"earlier-1/runs.csv", "other.csv", "figures/b.svg", "figures/.written"}));
}

TEST_F(OutputFolderTest, DraftsThatMayBeInUseStay) {
  const Names kept = {DraftOf("of_a_running_process").string(),
                      ".of_another_machine.foothold-00000000.7.part", ".a_users_notes.2024.part"};
  for (const std::string& name : kept) scratch_.Write(name, "x");
  scratch_.Write(".runs.csv.4711.part", "as the last release named it");
  scratch_.Write(".runs.csv.foothold-00000000.7.part", "of the same file, from elsewhere");
  ASSERT_TRUE(WriteFile(scratch_.path() / "runs.csv", "new").ok());
  fs::remove(scratch_.path() / "runs.csv");
  EXPECT_EQ(FileNames(), kept);
}

TEST_F(OutputFolderTest, EarlierFilesMoveAsideOnlyIfTheyWouldChange) {
  std::vector<std::string> told;
  const auto write = [&](const std::vector<OutputFile>& files) {
    ASSERT_TRUE(WriteFilesKeepingEarlier(scratch_.path(), files, [&](const fs::path& aside) {
                  told.push_back(aside.filename());
                }).ok());
  };
  scratch_.Write("notes.txt", "mine");
  write({{"a", "1"}, {"b", "1"}});
  write({{"a", "1"}, {"b", "1"}});
  EXPECT_THAT(told, testing::IsEmpty());
  write({{"a", "1"}, {"b", "2"}});
  write({{"a", "1"}, {"b"}});
  EXPECT_THAT(told, testing::ElementsAre("earlier-1", "earlier-2"));
  EXPECT_EQ(FileNames(),
            (Names{"a", "notes.txt", "earlier-1/a", "earlier-1/b", "earlier-2/a", "earlier-2/b"}));
  EXPECT_EQ(Contents(scratch_.path() / "earlier-2/b"), "2");
}

TEST_F(OutputFolderTest, AWholeFolderMovesToTheFirstFreeName) {
  scratch_.Write("base/x", "first");
  EXPECT_EQ(*MoveAside(scratch_.path() / "base/"), scratch_.path() / "base.earlier-1");
  scratch_.Write("base/x", "second");
  EXPECT_EQ(Contents(*MoveAside(scratch_.path() / "base") / "x"), "second");
  EXPECT_EQ(FileNames(), (Names{"base.earlier-1/x", "base.earlier-2/x"}));
  EXPECT_FALSE(MoveAside(scratch_.path() / "base").ok());
}

}  // namespace
}  // namespace foothold::reports
