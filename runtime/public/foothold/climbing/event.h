#ifndef FOOTHOLD_CLIMBING_EVENT_H_
#define FOOTHOLD_CLIMBING_EVENT_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "foothold/climbing/action.h"
#include "foothold/climbing/names.h"
#include "foothold/core/archive.h"
#include "foothold/core/bounded_vector.h"
#include "foothold/core/tick.h"

namespace foothold::climbing {

// An event keeps its action's id and metadata, even if the profile is reloaded afterwards.
class Event {
 public:
  Event() = default;
  Event(EventKind kind, Tick tick, uint64_t execution_id, std::shared_ptr<const Action> action)
      : kind_(kind), tick_(tick), execution_id_(execution_id), action_(std::move(action)) {}

  EventKind kind() const { return kind_; }
  Tick tick() const { return tick_; }
  uint64_t execution_id() const { return execution_id_; }
  const std::string& action_id() const { return action_->id; }
  const Tags& metadata() const { return action_->event_metadata; }

  Event At(Tick tick) const { return {kind_, tick, execution_id_, action_}; }
  void Persist(Archive& archive);

 private:
  EventKind kind_ = EventKind::kStarted;
  Tick tick_ = 0;
  uint64_t execution_id_ = 0;
  std::shared_ptr<const Action> action_;
};

// Oldest first.
using Events = BoundedVector<Event, 64>;

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_EVENT_H_
