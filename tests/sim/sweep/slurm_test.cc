#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "reports/format/shell.h"
#include "sim/sweep/slurm/cluster.h"
#include "sim/sweep/slurm/subprocess.h"
#include "tests/sim/sweep/laboratory.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kAwkwardName =
    "-<script> =1+1 'a\" $(touch x) `y` 50%j %a;\r\n#SBATCH --hold\n\xff";

TEST(SlurmScript, AnyTextIsOneWordOnOneLine) {
  std::string every_byte;
  for (int byte = 1; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  for (const std::string& text :
       {every_byte, kAwkwardName, std::string("it's $HOME *"), std::string()}) {
    const std::string word = reports::ShellWord(text);
    EXPECT_EQ(word.find_first_of("\r\n"), std::string::npos);
    EXPECT_EQ(RunProgram(std::vector<std::string>{"bash", "-c", "printf '[%s]' " + word})->out,
              "[" + text + "]");
  }
}

TEST(SlurmScript, AsksForTheTasksThatHaveWork) {
  const JobArray array = {.working_folder = "/50%j",
                          .folder = "out",
                          .tasks = 9,
                          .cores = 2,
                          .throttle = 3,
                          .sbatch_options = {"--comment=a b"}};
  EXPECT_THAT(array.SubmitCommand({0, 1, 2, 4, 6, 7}),
              testing::IsSupersetOf({"--array=0-2,4,6-7%3", "--cpus-per-task=2", "--comment=a b",
                                     "--output=/50%%j/out/slurm/task_%a.log"}));
  for (const char* option :
       {"-p short", "--time 5", "other.sh", "--array=1-2", "--wrap=x", "--wra=x", "--"})
    EXPECT_FALSE(CheckSbatchOptions(std::vector<std::string>{option}).ok()) << option;
}

TEST(SlurmScript, SaysSoIfThereIsNoSlurm) {
  const Laboratory lab;
  lab.WriteStudy("seeds: 1");
  const Outcome outcome = Running(lab.path(), {"sweep", "s.txtpb", "--slurm"}, [&] {
                            setenv("PATH", lab.path().c_str(), /*overwrite=*/1);
                          }).Wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--slurm: cannot run squeue: no such file"));
}

// Scripts stand in for Slurm's programs here: a second cluster needs an accounting database.
TEST(SlurmScript, AsksTheClusterThatItSubmittedToAndSkipsAWrappersBanner) {
  const Laboratory lab;
  lab.WriteStudy("strategies: 'none' seeds: 1");
  for (const fs::path& program :
       {lab.Write("bin/sbatch", "#!/bin/sh\necho 'Welcome to the cluster'; echo '42;far'\n"),
        lab.Write("bin/squeue", "#!/bin/sh\necho \"$* [$SQUEUE_QOS]\" >asked\n")})
    fs::permissions(program, fs::perms::owner_all);
  const Outcome outcome = Running(lab.path(), {"sweep", "s.txtpb", "--slurm"}, [&] {
                            setenv("PATH", (lab.path() / "bin").c_str(), /*overwrite=*/1);
                            setenv("SBATCH_CLUSTERS", "far", /*overwrite=*/1);
                            setenv("SQUEUE_QOS", "another", /*overwrite=*/1);
                            unsetenv("SLURM_CLUSTERS");
                          }).Wait();
  EXPECT_THAT(outcome.err, HasSubstr("Submitted job 42,"));
  EXPECT_THAT(Contents(lab.path() / "asked"), HasSubstr(" --clusters=far []"));
}

// Only on the Slurm that tests/slurm.sh started, and never on a user's own.
class OnSlurm : public testing::Test {
 protected:
  void SetUp() override {
    const char* const ours = std::getenv("FOOTHOLD_TEST_SLURM");
    const char* const used = std::getenv("SLURM_CONF");
    if (ours == nullptr || used == nullptr || std::string(ours) != used)
      GTEST_SKIP() << "needs a Slurm of its own: tests/slurm.sh ./dev test";
    lab_.WriteStudy("name: '<script>' strategies: ['world', 'none'] seeds: 6");
    ASSERT_EQ(lab_.Run({"sweep", "s.txtpb", "--out", "whole"}).status, 0);
  }

  static std::string JobIn(const std::string& messages) {
    return std::to_string(std::stoi(messages.substr(messages.find("Submitted job ") + 14)));
  }

  Laboratory lab_;
};

TEST_F(OnSlurm, EqualsASingleRunWhateverThePaths) {
  for (const std::string& name : {kAwkwardName, std::string("back\\slash")}) {
    const fs::path home = lab_.path() / name;
    fs::create_directory(home);
    for (const char* file : {"yard.txtpb", "yard.map"}) fs::copy(lab_.path() / file, home);
    fs::copy(lab_.path() / "s.txtpb", home / (name + ".txtpb"));
    const Outcome outcome =
        Running(home, {"sweep", "--slurm", "--tasks=3", "--jobs=2", "--out=" + name,
                       "--sbatch=--comment=" + name, "--", name + ".txtpb"})
            .Wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(lab_.Differences("whole", home / name), IsEmpty());
    EXPECT_THAT(Contents(home / name / "slurm/task_2.log"), HasSubstr("shard_2_of_3 is complete"));
    EXPECT_EQ(std::distance(fs::directory_iterator(home), {}), 4) << "something else was written";
  }
}

TEST_F(OnSlurm, SaysWhatFailedAndSubmitsOnlyThatAgain) {
  const Outcome refused = lab_.Run({"sweep", "s.txtpb", "--slurm", "--sbatch=--partition=nowhere"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("invalid partition"));

  const std::vector<std::string> command = {"sweep", "s.txtpb", "--out=out", "--slurm",
                                            "--tasks=3"};
  const fs::path obstacle = lab_.Write("out/shard_1_of_3", "a file in the folder's place");
  const Outcome failed = lab_.Run(command);
  EXPECT_EQ(failed.status, 3);
  EXPECT_THAT(failed.err, HasSubstr("_1 ended as FAILED with 4 runs not done"));
  EXPECT_THAT(failed.err, HasSubstr("cannot create the folder"));

  fs::remove(obstacle);
  const Outcome resumed = lab_.Run(command);
  EXPECT_EQ(resumed.status, 0);
  EXPECT_THAT(resumed.err, HasSubstr("an array of 1 task."));
  EXPECT_THAT(lab_.Differences("whole", "out"), IsEmpty());
}

TEST_F(OnSlurm, NamesTheLargestArrayAndKeepsAUsersScript) {
  lab_.WriteStudy("strategies: 'none' seeds: 1100");
  const Outcome refused = lab_.Run({"sweep", "s.txtpb", "--slurm", "--tasks=1002"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--tasks: this cluster allows at most 1001 tasks"));

  const fs::path script = lab_.Write("mine/slurm/job.sh", "#!/bin/bash\nmy own\n");
  EXPECT_EQ(lab_.Run({"sweep", "s.txtpb", "--slurm", "--out=mine"}).status, 2);
  EXPECT_THAT(Contents(script), HasSubstr("my own"));
}

TEST_F(OnSlurm, WaitsAgainForTheJobOfAKilledCommand) {
  const std::vector<std::string> command = {
      "sweep",     "s.txtpb",         "--out=out",        "--slurm",
      "--tasks=2", "--sbatch=--hold", "--sbatch=--quiet", "--throttle=1"};
  // Each of these alone would hide the job from squeue.
  const auto set_squeue_defaults = [] {
    for (const char* name : {"SQUEUE_PARTITION", "SQUEUE_ACCOUNT", "SQUEUE_LICENSES"})
      setenv(name, "another", /*overwrite=*/1);
  };
  Running first(lab_.path(), command, set_squeue_defaults);
  WaitUntil([&] { return first.ErrorsSoFar().find("2 pending (JobHeld") != std::string::npos; });
  const std::string job = JobIn(first.ErrorsSoFar());
  first.Kill();
  EXPECT_THAT(RunProgram(std::vector<std::string>{"scontrol", "show", "job", job})->out,
              HasSubstr("ArrayTaskThrottle=1"));

  Running second(lab_.path(), command, set_squeue_defaults);
  WaitUntil([&] {
    return second.ErrorsSoFar().find("Job " + job + " is already running") != std::string::npos;
  });
  ASSERT_TRUE(RunProgram(std::vector<std::string>{"scontrol", "release", job})->succeeded);
  const Outcome outcome = second.Wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("Submitted")));
  EXPECT_THAT(lab_.Differences("whole", "out"), IsEmpty());
}

}  // namespace
}  // namespace foothold::sim
