// What was edited in a scenario, and in the files that it reads, since a baseline.
#ifndef FOOTHOLD_REPORTS_REGRESS_EDITS_H_
#define FOOTHOLD_REPORTS_REGRESS_EDITS_H_

#include <span>
#include <string>
#include <vector>

#include "reports/regress/result_set.h"
#include "reports/regress/verdict.h"

namespace foothold::reports::regress {

struct InputChanges {
  // Whether an edit may have changed the runs. Edits of a description or an expectation do not
  // count, nor does a default that the program changed.
  bool edited = false;
  std::vector<Edit> edits;  // Those that can change a run come first.
  // The scenario reads files, and one side does not record what they held.
  bool files_unknown = false;
  double tick_length_ratio = 1;  // The seconds of a tick, over the baseline's.
};

InputChanges FindInputChanges(const ScenarioRecord& before, const ScenarioRecord& now);

// "climber.json: actions[mantle].maxHeight 1.8 → 1.2; yard.txtpb: world.bodies[lamp] added".
std::string EditsInWords(std::span<const Edit> edits);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_EDITS_H_
