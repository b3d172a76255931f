#ifndef FOOTHOLD_CORE_TICK_H_
#define FOOTHOLD_CORE_TICK_H_

#include <cstdint>

namespace foothold {

// Time is a count of the caller's fixed steps. The first is 0.
using Tick = int64_t;

}  // namespace foothold

#endif  // FOOTHOLD_CORE_TICK_H_
