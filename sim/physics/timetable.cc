#include "sim/physics/timetable.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "foothold/core/check.h"

namespace foothold::sim {

void Timetable::Reach(const Vec3& position, double seconds) {
  FOOTHOLD_CHECK(seconds >= duration(), "a timetable's entries are in order");
  entries_.push_back({seconds, position});
}

void Timetable::Go(const Vec3& position, double speed) {
  Reach(position, duration() + Distance(end(), position) / speed);
}

void Timetable::Repeat() {
  FOOTHOLD_CHECK(end() == entries_.front().position, "a timetable that repeats is closed");
  repeats_ = true;
}

Vec3 Timetable::At(double seconds) const {
  if (seconds <= 0 || duration() == 0) return entries_.front().position;
  if (repeats_) seconds = std::fmod(seconds, duration());
  const auto next = std::ranges::upper_bound(entries_, seconds, {}, &Entry::seconds);
  if (next == entries_.end()) return end();
  const Entry& last = *std::prev(next);
  return Lerp(last.position, next->position,
              (seconds - last.seconds) / (next->seconds - last.seconds));
}

}  // namespace foothold::sim
