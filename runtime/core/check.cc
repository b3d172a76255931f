#include "runtime/core/check.h"

#include <string>

namespace foothold {

void FailInvariant(const char* name, const char* file, int line) {
  throw InvariantViolation(std::string("broken invariant: ") + name + " (" + file + ":" +
                           std::to_string(line) + ")");
}

}  // namespace foothold
