#ifndef FOOTHOLD_SIM_EXPERIMENT_BUILD_INFO_H_
#define FOOTHOLD_SIM_EXPERIMENT_BUILD_INFO_H_

#include "reports/model/records.h"

namespace foothold::sim {

// This program's version, commit, compiler, MuJoCo and platform.
reports::Manifest ThisBuild();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_BUILD_INFO_H_
