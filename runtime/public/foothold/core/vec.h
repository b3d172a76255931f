// Vectors and boxes, in metres. +Z is up.
#ifndef FOOTHOLD_CORE_VEC_H_
#define FOOTHOLD_CORE_VEC_H_

#include <algorithm>
#include <cmath>
#include <limits>

namespace foothold {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Vec2 {
  double x = 0;
  double y = 0;

  bool operator==(const Vec2&) const = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator-(Vec2 v) { return {-v.x, -v.y}; }
constexpr Vec2 operator*(Vec2 v, double scale) { return {v.x * scale, v.y * scale}; }
constexpr Vec2 operator/(Vec2 v, double divisor) { return {v.x / divisor, v.y / divisor}; }
constexpr Vec2& operator+=(Vec2& a, Vec2 b) { return a = a + b; }
constexpr double Dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr double Cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
constexpr double LengthSquared(Vec2 v) { return Dot(v, v); }
inline double Length(Vec2 v) { return std::sqrt(Dot(v, v)); }
inline double Distance(Vec2 a, Vec2 b) { return Length(b - a); }
constexpr Vec2 Lerp(Vec2 a, Vec2 b, double t) { return a + (b - a) * t; }
// The zero vector stays zero.
inline Vec2 Normalized(Vec2 v) {
  const double length = Length(v);
  return length > 0 ? v / length : Vec2{};
}

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  constexpr Vec2 xy() const { return {x, y}; }
  bool operator==(const Vec3&) const = default;
};

constexpr Vec3 WithZ(Vec2 v, double z) { return {v.x, v.y, z}; }
constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(const Vec3& v) { return {-v.x, -v.y, -v.z}; }
constexpr Vec3 operator*(const Vec3& v, double s) { return {v.x * s, v.y * s, v.z * s}; }
constexpr Vec3 operator/(const Vec3& v, double d) { return {v.x / d, v.y / d, v.z / d}; }
constexpr Vec3& operator+=(Vec3& a, const Vec3& b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, const Vec3& b) { return a = a - b; }
constexpr double Dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr double LengthSquared(const Vec3& v) { return Dot(v, v); }
inline double Length(const Vec3& v) { return std::sqrt(Dot(v, v)); }
inline double Distance(const Vec3& a, const Vec3& b) { return Length(b - a); }
constexpr Vec3 Lerp(const Vec3& a, const Vec3& b, double t) { return a + (b - a) * t; }
// The zero vector stays zero.
inline Vec3 Normalized(const Vec3& v) {
  const double length = Length(v);
  return length > 0 ? v / length : Vec3{};
}
constexpr Vec3 Min(const Vec3& a, const Vec3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
constexpr Vec3 Max(const Vec3& a, const Vec3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

// An axis-aligned rectangle in the XY plane.
struct Rect {
  Vec2 min;
  Vec2 max;
};

// An axis-aligned box.
struct Aabb {
  Vec3 min;
  Vec3 max;

  constexpr Rect xy() const { return {min.xy(), max.xy()}; }
  bool operator==(const Aabb&) const = default;
};

constexpr Aabb Union(const Aabb& a, const Aabb& b) {
  return {Min(a.min, b.min), Max(a.max, b.max)};
}

}  // namespace foothold

#endif  // FOOTHOLD_CORE_VEC_H_
