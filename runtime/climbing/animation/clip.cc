#include "foothold/climbing/clip.h"

#include <algorithm>
#include <cmath>

#include "foothold/climbing/refusals.h"
#include "foothold/geometry/pose.h"

namespace foothold::climbing {
namespace {

RootTrack::Key KeyAt(const std::vector<RootTrack::Key>& keys, double time) {
  size_t next = 0;
  while (next < keys.size() && keys[next].time <= time) ++next;
  if (next == 0) return keys.front();
  if (next == keys.size()) return keys.back();
  const RootTrack::Key& from = keys[next - 1];
  const RootTrack::Key& to = keys[next];
  const double share = (time - from.time) / (to.time - from.time);
  return {time, Lerp(from.position, to.position, share),
          from.yaw_radians + (to.yaw_radians - from.yaw_radians) * share,
          Lerp(from.pelvis_offset, to.pelvis_offset, share)};
}

}  // namespace

double Clip::TimeOf(std::string_view notify, double after) const {
  for (const auto& [other, time] : notifies) {
    if (other == notify && time >= after) return time;
  }
  return kInfinity;
}

Answer CheckClip(const Clip& clip, const Action& action) {
  if (!action.animation.clip_id.empty() && action.animation.clip_id != clip.name)
    return refusals::kWrongClip;
  for (const std::string& required : action.required_notifies) {
    if (std::isinf(clip.TimeOf(required))) return refusals::kNotifyMissing;
  }
  return {};
}

AnimationInput RootTrack::Sample(double from_time, double to_time, double heading,
                                 bool mirrored) const {
  FOOTHOLD_CHECK(!keys.empty(), "a root track has a key");
  const double side = mirrored ? -1 : 1;
  const auto in_world = [&](const Vec3& v) {
    return Rotate(Quat::FromYaw(heading), {v.x, v.y * side, v.z});
  };
  const Key from = KeyAt(keys, from_time);
  const Key to = KeyAt(keys, to_time);
  return {.root_motion = RootMotion{in_world(to.position - from.position),
                                    (to.yaw_radians - from.yaw_radians) * side},
          .pelvis_offset = in_world(to.pelvis_offset)};
}

}  // namespace foothold::climbing
