// Identifies this program and the machine that it runs on.
#ifndef FOOTHOLD_SIM_EXPERIMENT_BUILD_INFO_H_
#define FOOTHOLD_SIM_EXPERIMENT_BUILD_INFO_H_

#include <string>

#include "reports/model/records.h"

namespace foothold::sim {

// "AMD EPYC 7763, 2 cores, host 3fa9c2d1". Times are comparable only where this is the same. The
// host is a digest, so that published results do not name it. $FOOTHOLD_MACHINE takes the digest's
// place, for a pool of identical machines or a container that gets a new name each time.
std::string ThisMachine();

// This program's version, commit, compiler, MuJoCo and platform.
reports::Manifest ThisBuild();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_BUILD_INFO_H_
