#ifndef FOOTHOLD_SIM_PYTHON_NATIVE_BINDING_H_
#define FOOTHOLD_SIM_PYTHON_NATIVE_BINDING_H_

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "foothold/core/math.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"

namespace foothold::python {

namespace nb = nanobind;
using nb::literals::operator""_a;

// Each function adds one part of the interface to the module.
void BindScenarios(nb::module_& module);
void BindDecisions(nb::module_& module);
void BindStrategies(nb::module_& module);
void BindEpisodes(nb::module_& module);
void BindWorld(nb::module_& module);
void BindAnchors(nb::module_& module);
void BindRuntime(nb::module_& module);

// These raise the exceptions defined in errors.py. The caller must hold the GIL.
[[noreturn]] void Raise(const Error& error);
[[noreturn]] void RaiseRefusal(std::string_view category, std::string_view code,
                               std::string_view reason);
[[noreturn]] void RaiseStale(std::string_view reason);

inline void Require(const Status& status) {
  if (!status.ok()) Raise(status.error());
}
template <typename T>
T Require(Result<T> result) {
  if (!result.ok()) Raise(result.error());
  return *std::move(result);
}

using Point = std::tuple<double, double, double>;

inline Point ToPoint(const Vec3& v) { return {v.x, v.y, v.z}; }
// Raises a ValueError that mentions `name`, unless each coordinate is within 1,000 km of zero.
Vec3 ToVec3(const Point& point, const char* name);
inline double ToRadians(double degrees, const char* name) {
  return ToVec3({0, 0, degrees}, name).z * kPi / 180;
}

}  // namespace foothold::python

#endif  // FOOTHOLD_SIM_PYTHON_NATIVE_BINDING_H_
