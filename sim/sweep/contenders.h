// A study's contenders, and what its settings make of them.
#ifndef FOOTHOLD_SIM_SWEEP_CONTENDERS_H_
#define FOOTHOLD_SIM_SWEEP_CONTENDERS_H_

#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/loading/study/study.h"
#include "sim/engine/contender.h"

namespace foothold::sim {

// One of a study's `strategies`, whose name is its text, or of its `contenders`.
struct NamedContender {
  std::string name;
  std::string path;  // Of the study's field.
  Contender contender;
};

// Fills in the study's strategies, baseline and replay strategy where it leaves them out. Checks
// them, the driver, and every setting of a parameter. The contenders' other settings are left to
// be checked against each scenario.
Result<std::vector<NamedContender>> CompleteContenders(scenarios::Study& study);

// The contenders of one condition, with its parameters. Each strategy has its canonical spelling:
// "chunk:size=8", and "chunk" for the default size.
struct ResolvedContenders {
  std::vector<Contender> contenders;  // As many as the study has. Two may be the same.
  std::string driver;
};

ResolvedContenders ResolveContenders(const scenarios::Study& study,
                                     std::span<const NamedContender> contenders,
                                     const scenarios::Study::Condition& condition);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_CONTENDERS_H_
