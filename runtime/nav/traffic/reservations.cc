#include "runtime/nav/traffic/reservations.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace foothold::nav {

double Reservations::Reserve(AgentId id, const Way& way, double length) {
  GiveUpStretch(id);
  const std::optional<Encounter> other = FirstOn(way, id, id);
  double free = other ? other->distance : kInfinity;
  double begin = 0;
  for (const Stretch& stretch : way.stretches()) {
    if (stretch.drop && free < begin + stretch.length) free = begin;
    const double left = std::min(free, length) - begin;
    if (left <= 0) break;
    const double taken = stretch.drop ? stretch.length : std::min(left, stretch.length);
    // A radius apart, discs leave no notch that another body fits into.
    const int discs = Floor(taken / std::max(stretch.start.radius, kGap)) + 1;
    for (int i = 1; i <= discs; ++i) held_[id].push_back(stretch.At(taken * i / discs));
    begin += stretch.length;
  }
  Widen(id);
  return free < length ? free : kInfinity;
}

void Reservations::MoveBody(AgentId id, const Disc& body) {
  std::vector<Disc>& held = held_[id];
  if (held.empty()) {
    BucketOf(held.emplace_back(body)).push_back(id);
  } else if (kBuckets.CellAt(held.front().centre) != kBuckets.CellAt(body.centre)) {
    std::erase(BucketOf(held.front()), id);
    BucketOf(body).push_back(id);
  }
  held.front() = body;
  Widen(id);
}

void Reservations::Release(AgentId id) {
  if (held_[id].empty()) return;
  std::erase(BucketOf(body(id)), id);
  held_[id].clear();
}

void Reservations::Widen(AgentId id) {
  for (const Disc& disc : held_[id])
    widest_ = std::max(widest_, Distance(body(id).centre, disc.centre) + disc.radius);
}

std::optional<Encounter> Reservations::FirstOn(const Way& way, AgentId id, AgentId ignored) const {
  Encounter first = {.distance = kInfinity};
  double begin = 0;
  for (const Stretch& stretch : way.stretches()) {
    const Disc middle = stretch.At(stretch.length / 2);
    ForEachNear(middle.centre, stretch.length / 2 + middle.radius, [&](AgentId other) {
      if (other == id || other == ignored) return;
      for (const Disc& disc : held_[other]) {
        const double distance = begin + stretch.DistanceTo(disc, kGap);
        if (std::tie(distance, other) < std::tie(first.distance, first.agent))
          first = {other, distance};
      }
    });
    if (first.distance < kInfinity) return first;
    begin += stretch.length;
  }
  return std::nullopt;
}

void Reservations::Persist(Archive& archive) {
  archive.Each("held", held_);
  if (!archive.restoring()) return;
  buckets_.clear();
  for (AgentId id = 0; id < held_.size(); ++id) {
    if (held_[id].empty()) continue;
    BucketOf(body(id)).push_back(id);
    Widen(id);
  }
}

}  // namespace foothold::nav
