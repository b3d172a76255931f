#include "foothold/core/check.h"

#include <cstdio>
#include <cstdlib>
#include <string>

namespace foothold {

void FailInvariant(const char* name, const char* file, int line) {
  const std::string message =
      std::string("broken invariant: ") + name + " (" + file + ":" + std::to_string(line) + ")";
#ifdef __cpp_exceptions
  throw InvariantViolation(message);
#else
  std::fprintf(stderr, "%s\n", message.c_str());
  std::abort();
#endif
}

}  // namespace foothold
