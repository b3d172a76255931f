#ifndef FOOTHOLD_REPORTS_STORE_MACHINE_H_
#define FOOTHOLD_REPORTS_STORE_MACHINE_H_

#include <string>

namespace foothold::reports {

// "AMD EPYC 7763, 2 cores, host 3fa9c2d1". Times are comparable only where this is the same. The
// host is a digest, so that published results do not name it. $FOOTHOLD_MACHINE takes the digest's
// place, for a pool of identical machines or a container that gets a new name each time.
std::string ThisMachine();

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_MACHINE_H_
