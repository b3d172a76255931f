// Runs the real program, so that every command is a new process.
#ifndef FOOTHOLD_TESTS_SIM_REPLAY_WORKSPACE_H_
#define FOOTHOLD_TESTS_SIM_REPLAY_WORKSPACE_H_

#include <gtest/gtest.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "sim/replay/replay.pb.h"
#include "tests/support/files.h"

namespace foothold::sim {

// A corridor whose short way closes at tick 60, in cell (6, 1), ahead of the agent "a".
extern const std::string kClosingDoor;

class Workspace : public testing::Test {
 protected:
  struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
  };

  // In the scratch folder. `arguments` are words for the shell.
  Outcome Foothold(const std::string& arguments) const;
  // Expects the status 0, and returns what was printed.
  std::string Fine(const std::string& arguments) const;
  nlohmann::json FineJson(const std::string& arguments) const {
    return nlohmann::json::parse(Fine(arguments + " --json"));
  }
  void ExpectRefusal(const std::string& arguments, int status, const std::string& message) const;

  std::string Read(const std::string& name) const { return Contents(folder.path() / name); }
  // Edits each record of a file, and leaves it with sound checksums.
  void Rewrite(const std::string& name, const std::function<void(replay::v1::Record&)>& edit) const;
  void RewriteBuild(const std::string& name,
                    const std::function<void(replay::v1::Build&)>& edit) const;

  ScratchFolder folder;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_TESTS_SIM_REPLAY_WORKSPACE_H_
