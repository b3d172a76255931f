#include <cmath>
#include <format>

#include "sim/python/native/binding.h"

namespace foothold::python {
namespace {

template <typename... Arguments>
[[noreturn]] void RaiseOurs(const char* name, const Arguments&... arguments) {
  // A file's name or its contents may not be UTF-8.
  const auto decoded = [](std::string_view text) {
    return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
  };
  const nb::object type = nb::module_::import_("foothold.errors").attr(name);
  PyErr_SetObject(type.ptr(), type(decoded(arguments)...).ptr());
  throw nb::python_error();
}

}  // namespace

void Raise(const Error& error) {
  if (error.code == "stale_handle") RaiseStale(error.ToString());
  RaiseOurs("InputError", error.code, error.ToString());
}

void RaiseRefusal(std::string_view category, std::string_view code, std::string_view reason) {
  RaiseOurs(category == "stale_handle" ? "StaleError" : "RefusedError", category, code, reason);
}

void RaiseStale(std::string_view reason) { RaiseRefusal("stale_handle", "stale_handle", reason); }

Vec3 ToVec3(const Point& point, const char* name) {
  constexpr double kFarthest = 1e6;
  const auto [x, y, z] = point;
  const bool sane =
      std::abs(x) <= kFarthest && std::abs(y) <= kFarthest && std::abs(z) <= kFarthest;
  if (!sane)
    throw nb::value_error(
        std::format("{} must hold only numbers from -1000000 to 1000000", name).c_str());
  return {x, y, z};
}

}  // namespace foothold::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  // The interpreter need not free a user's objects before it ends.
  nanobind::set_leak_warnings(false);
  foothold::python::BindDecisions(module);
  foothold::python::BindStrategies(module);
  foothold::python::BindScenarios(module);
  foothold::python::BindEpisodes(module);
  foothold::python::BindWorld(module);
  foothold::python::BindAnchors(module);
  foothold::python::BindRuntime(module);
}
