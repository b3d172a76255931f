#include "runtime/nav/knowledge/believed_obstacles.h"

#include <algorithm>
#include <utility>

namespace foothold::nav {

void BelievedObstacles::NoticeAll(std::span<const BodyHandle> changed, Tick now) {
  for (const BodyHandle body : changed) {
    const Obstacle* obstacle = truth_.Find(body);
    notices_.push_back({now, body, obstacle != nullptr ? std::optional(*obstacle) : std::nullopt});
  }
}

void BelievedObstacles::Look(const Sensor& sensor, Tick now) {
  for (size_t i = 0; i < truth_.bodies().size(); ++i) {
    const BodyHandle body = truth_.bodies()[i];
    const Obstacle& real = truth_.obstacles()[i];
    const auto earlier = sightings_.find(body);
    const bool unchanged =
        earlier != sightings_.end() && real.updated_at <= earlier->second.seen_at;
    // Another look at a body that is wholly known only keeps it from being forgotten.
    if (unchanged && earlier->second.extent == real.extent && forget_ticks_ == 0) continue;
    std::optional<Aabb> part = sensor.SeenPart(body, real.extent);
    if (!part) continue;
    // The parts that are seen of a body at rest add up.
    if (unchanged) part = Union(*part, earlier->second.extent);
    NoticeSeen(body, {.kind = real.kind, .extent = *part, .velocity = real.velocity}, now);
  }
  std::erase_if(sightings_, [&](const auto& entry) {
    const auto& [body, sighting] = entry;
    const bool forgotten = forget_ticks_ > 0 && now - sighting.seen_at >= forget_ticks_;
    // A place may be in view although the body that is still there is not.
    const Obstacle* real = truth_.Find(body);
    const bool has_left = real == nullptr || real->updated_at > sighting.seen_at;
    if (sighting.seen_at == now || !(forgotten || (has_left && sensor.SeesPlace(sighting.extent))))
      return false;
    notices_.push_back({now, body, std::nullopt});
    return true;
  });
}

void BelievedObstacles::NoticeSeen(BodyHandle body, Obstacle obstacle, Tick now) {
  const auto [entry, is_new] = sightings_.try_emplace(body);
  const Sighting before = std::exchange(entry->second, {obstacle.extent, obstacle.velocity, now});
  if (!is_new && before.extent == obstacle.extent && before.velocity == obstacle.velocity) return;
  obstacle.noticed_at = obstacle.updated_at = now;
  notices_.push_back({now, body, std::move(obstacle)});
}

void BelievedObstacles::AddPhantom(uint32_t key, const Aabb& extent, Tick now) {
  // No body has a handle of generation 0.
  NoticeSeen({.slot = key}, {.extent = extent}, now);
}

void BelievedObstacles::Commit(Tick released) {
  const auto later = std::ranges::find_if(
      notices_, [&](const Notice& notice) { return notice.made_at > released; });
  for (auto notice = notices_.begin(); notice != later; ++notice)
    known_.Set(notice->body, notice->obstacle);
  notices_.erase(notices_.begin(), later);
}

void BelievedObstacles::Persist(Archive& archive) {
  archive.Field("known", known_).Field("notices", notices_).Field("sightings", sightings_);
}

}  // namespace foothold::nav
