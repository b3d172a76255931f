// A folder with a small scenario, in which the real program runs studies.
#ifndef FOOTHOLD_TESTS_SIM_SWEEP_LABORATORY_H_
#define FOOTHOLD_TESTS_SIM_SWEEP_LABORATORY_H_

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/sim/cli/program.h"
#include "tests/support/files.h"

namespace foothold::sim {

// The program in a process of its own, which is killed with the object.
class Running {
 public:
  Running(const std::filesystem::path& working_folder, const std::vector<std::string>& arguments,
          const std::function<void()>& prepare = {});
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() { Kill(); }

  pid_t id() const { return id_; }
  std::string ErrorsSoFar() const { return Contents(streams_.path() / "err"); }
  // The status is negative for a signal.
  Outcome Wait();
  void Kill();

 private:
  ScratchFolder streams_;
  pid_t id_ = -1;
};

// Fails the test after a minute.
void WaitUntil(const std::function<bool()>& condition);

class Laboratory : public ScratchFolder {
 public:
  // Writes yard.txtpb and its map, yard.map.
  Laboratory();

  // Writes s.txtpb, which has that scenario.
  std::filesystem::path WriteStudy(const std::string& text) const;
  Outcome Run(const std::vector<std::string>& arguments) const;

  // Every file below a folder, but for journals, shards, Slurm's files and timings.
  std::map<std::string, std::string> Results(const std::filesystem::path& folder) const;
  // The names of the results in which two folders differ.
  std::vector<std::string> Differences(const std::filesystem::path& a,
                                       const std::filesystem::path& b) const;
  // The keys of a journal's intact records, in order.
  std::vector<uint64_t> Recorded(const std::filesystem::path& folder) const;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_TESTS_SIM_SWEEP_LABORATORY_H_
