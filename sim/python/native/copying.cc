#include "sim/python/native/copying.h"

#include <string>

#include "foothold/core/check.h"

namespace foothold::python {
namespace {

thread_local bool copying_state = false;

struct CopyingScope {
  CopyingScope() { copying_state = true; }
  ~CopyingScope() { copying_state = false; }
};

}  // namespace

void CopyState(const sim::Simulation& original, sim::Simulation& fresh) {
  const CopyingScope scope;
  const std::string state = sim::SaveState(original);
  Archive archive(state);
  fresh.Persist(archive);
  FOOTHOLD_CHECK(archive.Finish().ok(), "a state that was just saved can be restored");
}

bool IsCopyingState() { return copying_state; }

}  // namespace foothold::python
