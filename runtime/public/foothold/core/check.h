// Assertions. They are checked in every build type: a wrong number is worse than a crash.
#ifndef FOOTHOLD_CORE_CHECK_H_
#define FOOTHOLD_CORE_CHECK_H_

#include <stdexcept>

namespace foothold {

// Thrown when an invariant breaks, so that a harness can fail one run and keep the others. Do not
// use the object that threw again. With -fno-exceptions, the program aborts instead.
class InvariantViolation : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

[[noreturn]] void FailInvariant(const char* name, const char* file, int line);

}  // namespace foothold

// `name` states what should have been true: "permits never exceed workers". For bad input from a
// user, return an Error instead.
#define FOOTHOLD_CHECK(condition, name) \
  ((condition) ? static_cast<void>(0) : ::foothold::FailInvariant(name, __FILE_NAME__, __LINE__))

#endif  // FOOTHOLD_CORE_CHECK_H_
