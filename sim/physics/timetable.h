#ifndef FOOTHOLD_SIM_PHYSICS_TIMETABLE_H_
#define FOOTHOLD_SIM_PHYSICS_TIMETABLE_H_

#include <vector>

#include "foothold/core/vec.h"

namespace foothold::sim {

// Where something is at each time. It goes straight, at an even speed, from one entry to the next.
class Timetable {
 public:
  // It is at `start` up to time 0.
  explicit Timetable(const Vec3& start = {}) : entries_{{0, start}} {}

  // Each adds an entry after the last. Requires a time that is no earlier, and a positive speed.
  void Reach(const Vec3& position, double seconds);
  void Go(const Vec3& position, double speed);
  void Rest(double seconds) { Reach(end(), duration() + seconds); }
  // From now on it begins again whenever it ends. Requires that it ends where it starts.
  void Repeat();

  bool repeats() const { return repeats_; }
  double duration() const { return entries_.back().seconds; }
  Vec3 end() const { return entries_.back().position; }
  bool IsOver(double seconds) const { return !repeats_ && seconds >= duration(); }
  // During a rest, and once it is over, exactly the position that was given.
  Vec3 At(double seconds) const;

 private:
  struct Entry {
    double seconds = 0;
    Vec3 position;
  };

  std::vector<Entry> entries_;
  bool repeats_ = false;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_TIMETABLE_H_
