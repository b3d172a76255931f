// Adds up what climbing runtimes counted. Nothing here enters a run's hash.
#ifndef FOOTHOLD_SIM_ENGINE_AGENTS_CLIMB_TALLY_H_
#define FOOTHOLD_SIM_ENGINE_AGENTS_CLIMB_TALLY_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/inspection.h"
#include "foothold/core/archive.h"
#include "reports/model/records.h"

namespace foothold::sim {

class ClimbTally {
 public:
  void Add(const climbing::Counters& counters);
  void AddRefusal(std::string_view code);

  // Sets the climbing metrics, and the breakdown of those that have codes.
  void Report(reports::RunResult& result) const;
  void Persist(Archive& archive);

 private:
  struct Refusals {
    std::string code;
    int64_t count = 0;

    void Persist(Archive& archive) { archive.Field("code", code).Field("count", count); }
  };

  climbing::ActionCounts actions_;
  int64_t probes_ = 0;
  int64_t probe_queries_ = 0;
  std::vector<Refusals> refusals_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_AGENTS_CLIMB_TALLY_H_
