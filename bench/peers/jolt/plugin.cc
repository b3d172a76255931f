// Jolt is set up for speed: an optimised broad phase, no locks, collectors that stop early, a plane
// for the ground, and no broad phase for a query about one shape.

// clang-format off
#include <Jolt/Jolt.h>  // Must come first.
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bench/peers/jolt.h"

namespace foothold::bench {
namespace {

constexpr float kTouch = 1e-4F;  // In metres. Jolt's own collision tolerance.
// The cosine between a motion and a normal, below which the motion only grazes.
constexpr float kGraze = 1e-3F;

JPH::Vec3 ToJolt(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
JPH::Quat ToJolt(const Quat& q) {
  return JPH::Quat(JPH::Vec4(ToJolt(Vec3{q.x, q.y, q.z}), static_cast<float>(q.w)));
}
Vec3 FromJolt(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

BodyHandle BodyHandleOf(JPH::BodyID id) { return {1, id.GetIndex(), 1}; }
ShapeHandle ShapeHandleOf(JPH::BodyID id) { return {1, id.GetIndex(), 1}; }

// Jolt's capsules lie along Y. This stands one up, about its middle.
JPH::Mat44 Upright(const Capsule& capsule) {
  return {JPH::Vec4(1, 0, 0, 0), JPH::Vec4(0, 0, 1, 0), JPH::Vec4(0, -1, 0, 0),
          ToJolt(capsule.feet + Vec3{0, 0, capsule.height / 2})};
}

// The few shapes that queries use, made once as a game would.
class QueryShapes {
 public:
  const JPH::Shape* Of(const Capsule& capsule) {
    for (const Known& known : known_) {
      if (known.radius == capsule.radius && known.height == capsule.height) return known.shape;
    }
    const auto radius = static_cast<float>(capsule.radius);
    const auto half_length = static_cast<float>(capsule.height / 2 - capsule.radius);
    Known& made = known_.emplace_back(capsule.radius, capsule.height);
    if (half_length > 0) {
      made.shape = new JPH::CapsuleShape(half_length, radius);
    } else {
      made.shape = new JPH::SphereShape(radius);
    }
    return made.shape;
  }

 private:
  struct Known {
    double radius;
    double height;
    JPH::ShapeRefC shape;
  };

  std::vector<Known> known_;
};

// Keeps `sorted` in order, and drops what no longer fits.
template <typename T, typename Key>
void Keep(const T& item, std::span<T> sorted, size_t& count, const Key& key) {
  if (count < sorted.size()) {
    ++count;
  } else if (sorted.empty() || key(sorted.back()) <= key(item)) {
    return;
  }
  size_t place = count - 1;
  for (; place > 0 && key(item) < key(sorted[place - 1]); --place)
    sorted[place] = sorted[place - 1];
  sorted[place] = item;
}

template <typename Base, typename Take>
class Collector final : public Base {
 public:
  explicit Collector(const Take& take) : take_(take) {}
  void AddHit(const Base::ResultType& result) override { take_(result, *this); }

 private:
  Take take_;
};

// A collector that calls take(result, collector).
template <typename Base, typename Take>
Collector<Base, Take> Collecting(const Take& take) {
  return Collector<Base, Take>(take);
}

class Admitted final : public JPH::BodyFilter {
 public:
  explicit Admitted(const QueryFilter& filter) : filter_(filter) {}
  bool ShouldCollide(const JPH::BodyID& id) const override {
    return filter_.Admits(BodyHandleOf(id), ShapeHandleOf(id), {});
  }

 private:
  const QueryFilter& filter_;
};

class Crowd final : public JoltCrowd {
 public:
  Crowd(JPH::PhysicsSystem& system, const MoverSettings& settings, std::span<const Vec3> feet)
      : gravity_(ToJolt(Vec3{0, 0, -settings.gravity})) {
    const auto radius = static_cast<float>(settings.radius);
    const auto half_height = static_cast<float>(settings.height / 2);
    JPH::CharacterVirtualSettings character;
    character.mShape = new JPH::CapsuleShape(half_height - radius, radius);
    character.mShapeOffset = {0, half_height, 0};
    character.mUp = JPH::Vec3::sAxisZ();
    character.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -radius);
    character.mMaxSlopeAngle = static_cast<float>(settings.max_slope_radians);
    character.mCharacterPadding = static_cast<float>(settings.skin);
    update_.mWalkStairsStepUp = ToJolt(Vec3{0, 0, settings.step_height});
    update_.mStickToFloorStepDown = ToJolt(Vec3{0, 0, -settings.ground_snap});
    const JPH::Quat upright = Upright({}).GetQuaternion();
    for (const Vec3& place : feet)
      characters_.emplace_back(
          new JPH::CharacterVirtual(&character, ToJolt(place), upright, &system));
  }

  void Move(size_t character, Vec2 velocity, double dt) override {
    JPH::CharacterVirtual& moved = *characters_[character];
    const auto seconds = static_cast<float>(dt);
    const bool stands = moved.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
    const double rise = stands ? 0 : moved.GetLinearVelocity().GetZ();
    moved.SetLinearVelocity(ToJolt(WithZ(velocity, rise)) + gravity_ * seconds);
    moved.ExtendedUpdate(seconds, gravity_, update_, {}, {}, {}, {}, scratch_);
  }

  Vec3 FeetOf(size_t character) const override {
    return FromJolt(characters_[character]->GetPosition());
  }

 private:
  JPH::Vec3 gravity_;
  JPH::CharacterVirtual::ExtendedUpdateSettings update_;
  JPH::TempAllocatorImpl scratch_{size_t{1} << 20};
  std::vector<JPH::Ref<JPH::CharacterVirtual>> characters_;
};

class World final : public JoltWorld {
 public:
  explicit World(std::span<const PosedShape> boxes) {
    layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
    system_.Init(static_cast<JPH::uint>(boxes.size() + 1), 0, 1, 1, layers_, any_layer_, any_pair_);
    Create(new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisZ(), 0)), {});
    for (const PosedShape& box : boxes) {
      const JPH::Vec3 half = ToJolt(std::get<BoxShape>(box.shape).half_extents);
      Create(new JPH::BoxShape(half, /*inConvexRadius=*/0), box.pose);
    }
    std::vector<JPH::BodyID> ids;
    ids.reserve(bodies_.size());
    for (const JPH::Body* body : bodies_) ids.push_back(body->GetID());
    JPH::BodyInterface& editor = system_.GetBodyInterfaceNoLock();
    const auto count = static_cast<int>(ids.size());
    editor.AddBodiesFinalize(ids.data(), count, editor.AddBodiesPrepare(ids.data(), count),
                             JPH::EActivation::DontActivate);
    system_.OptimizeBroadPhase();
    // The capsule is then a segment with a radius, on which Jolt's search ends sooner.
    cast_settings_.mUseShrunkenShapeAndConvexRadius = true;
  }

  std::unique_ptr<JoltCrowd> MakeCrowd(const MoverSettings& settings,
                                       std::span<const Vec3> feet) override {
    return std::make_unique<Crowd>(system_, settings, feet);
  }

  std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion,
                           const QueryFilter& filter) const override {
    std::optional<Hit> first;
    if (motion == Vec3{}) return first;
    const JPH::Vec3 way = ToJolt(motion);
    auto collector = Collecting<JPH::CastShapeCollector>([&](const auto& hit, auto& self) {
      const JPH::Vec3 inward = hit.mPenetrationAxis.Normalized();
      if (hit.GetEarlyOutFraction() >= self.GetEarlyOutFraction() ||
          inward.Dot(way) <= kGraze * way.Length()) {
        return;
      }
      self.UpdateEarlyOutFraction(hit.GetEarlyOutFraction());
      first = Hit{hit.mFraction, FromJolt(hit.mContactPointOn2), FromJolt(-inward),
                  BodyHandleOf(hit.mBodyID2), ShapeHandleOf(hit.mBodyID2)};
    });
    const JPH::RShapeCast cast(query_shapes_.Of(capsule), JPH::Vec3::sOne(), Upright(capsule), way);
    if (filter.only_shape) {
      Only(filter).CastShape(cast, cast_settings_, JPH::RVec3::sZero(), collector);
    } else {
      query().CastShape(cast, cast_settings_, JPH::RVec3::sZero(), collector, {}, {},
                        Admitted(filter));
    }
    return first;
  }

  std::optional<Hit> Raycast(const Vec3& origin, const Vec3& motion,
                             const QueryFilter& filter) const override {
    const JPH::RRayCast ray(ToJolt(origin), ToJolt(motion));
    JPH::RayCastResult hit;
    if (!(filter.only_shape ? Only(filter).CastRay(ray, hit)
                            : query().CastRay(ray, hit, {}, {}, Admitted(filter)))) {
      return std::nullopt;
    }
    const JPH::RVec3 point = ray.GetPointOnRay(hit.mFraction);
    const JPH::Body& body = *bodies_[hit.mBodyID.GetIndex()];
    const JPH::Vec3 normal = hit.mFraction > 0
                                 ? body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point)
                                 : -ray.mDirection.Normalized();
    return Hit{hit.mFraction, FromJolt(point), FromJolt(normal), BodyHandleOf(hit.mBodyID),
               ShapeHandleOf(hit.mBodyID)};
  }

  size_t Overlaps(const Capsule& capsule, const QueryFilter& filter,
                  std::span<Contact> contacts) const override {
    size_t count = 0;
    auto collector = Collecting<JPH::CollideShapeCollector>([&](const auto& hit, auto& self) {
      if (hit.mPenetrationDepth <= kTouch) return;
      Keep(Contact{hit.mPenetrationDepth, FromJolt(hit.mContactPointOn2),
                   FromJolt(-hit.mPenetrationAxis.Normalized()), BodyHandleOf(hit.mBodyID2),
                   ShapeHandleOf(hit.mBodyID2)},
           contacts, count, [](const Contact& contact) { return -contact.depth; });
      if (contacts.size() == 1) self.UpdateEarlyOutFraction(-static_cast<float>(contacts[0].depth));
    });
    query().CollideShape(query_shapes_.Of(capsule), JPH::Vec3::sOne(), Upright(capsule),
                         collide_settings_, JPH::RVec3::sZero(), collector, {}, {},
                         Admitted(filter));
    return count;
  }

  void ShapesIn(const Aabb& box, const QueryFilter& filter,
                std::vector<ShapeHandle>& shapes) const override {
    shapes.clear();
    ForBodiesIn(box, filter, [&](JPH::BodyID id) { shapes.push_back(ShapeHandleOf(id)); });
    std::ranges::sort(shapes);
  }

  size_t ShapesNear(const Vec3& point, const Aabb& box, const QueryFilter& filter,
                    std::span<NearShape> nearest) const override {
    size_t found = 0;
    size_t count = 0;
    ForBodiesIn(box, filter, [&](JPH::BodyID id) {
      ++found;
      const JPH::AABox& bounds = bodies_[id.GetIndex()]->GetWorldSpaceBounds();
      Keep(NearShape{std::sqrt(bounds.GetSqDistanceTo(ToJolt(point))), ShapeHandleOf(id)}, nearest,
           count, [](const NearShape& near) { return near.distance; });
    });
    return found;
  }

  void SpansOver(const Rect& /*area*/, std::vector<SolidSpan>& /*spans*/) const override {
    std::abort();
  }

  std::optional<BodyState> StateOf(BodyHandle body) const override {
    if (!body || body.slot >= poses_.size()) return std::nullopt;
    return BodyState{poses_[body.slot]};
  }

  BodyHandle BodyOf(ShapeHandle shape) const override {
    if (!shape || shape.slot >= bodies_.size()) return {};
    return BodyHandleOf(bodies_[shape.slot]->GetID());
  }

  double ground_height() const override { return 0; }
  std::span<const Aabb> changes() const override { return {}; }

 private:
  void Create(const JPH::Shape* shape, const Pose& pose) {
    bodies_.push_back(system_.GetBodyInterfaceNoLock().CreateBody(
        {shape, ToJolt(pose.position), ToJolt(pose.rotation), JPH::EMotionType::Static, 0}));
    poses_.push_back(pose);
  }

  const JPH::NarrowPhaseQuery& query() const { return system_.GetNarrowPhaseQueryNoLock(); }

  JPH::TransformedShape Only(const QueryFilter& filter) const {
    return bodies_[filter.only_shape.slot]->GetTransformedShape();
  }

  template <typename Visit>
  void ForBodiesIn(const Aabb& box, const QueryFilter& filter, const Visit& visit) const {
    auto collector = Collecting<JPH::CollideShapeBodyCollector>([&](JPH::BodyID id, auto&) {
      if (Admitted(filter).ShouldCollide(id)) visit(id);
    });
    system_.GetBroadPhaseQuery().CollideAABox({ToJolt(box.min), ToJolt(box.max)}, collector);
  }

  JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter any_layer_;
  JPH::ObjectLayerPairFilter any_pair_;
  JPH::PhysicsSystem system_;
  mutable QueryShapes query_shapes_;
  JPH::ShapeCastSettings cast_settings_;
  JPH::CollideShapeSettings collide_settings_;
  std::vector<const JPH::Body*> bodies_;  // By the index of their ids.
  std::vector<Pose> poses_;
};

bool StartJolt() {
  if (!JPH::VerifyJoltVersionID()) return false;
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
  return true;
}

}  // namespace

// Null if the library was built with other settings than this file.
extern "C" [[gnu::visibility("default")]] JoltWorld* NewJoltWorld(const PosedShape* boxes,
                                                                  size_t count) {
  static const bool started = StartJolt();
  return started ? new World({boxes, count}) : nullptr;
}

}  // namespace foothold::bench
