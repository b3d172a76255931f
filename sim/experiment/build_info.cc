#include "sim/experiment/build_info.h"

#include <absl/strings/ascii.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <format>
#include <fstream>
#include <string_view>

#include "foothold/core/hash.h"
#include "reports/format/text.h"
#include "sim/experiment/build_stamp.h"
#include "sim/physics/physics_world.h"

namespace foothold::sim {
namespace {

std::string ProcessorName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name"))
      return std::string(absl::StripAsciiWhitespace(line.substr(line.find(':') + 1)));
  }
  return "unknown processor";
}

std::string HostLabel() {
  const char* const given = std::getenv("FOOTHOLD_MACHINE");
  if (given != nullptr && *given != '\0') return given;
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return reports::HashText(Hasher().Add(std::string_view(name.data())).value()).substr(0, 8);
}

}  // namespace

reports::Manifest ThisBuild() {
  // Raise it when a release hashes the same state in another way than the one before.
  constexpr int64_t kHashVersion = 2;
  return {FOOTHOLD_VERSION, FOOTHOLD_COMMIT,   FOOTHOLD_COMPILER,
          MujocoVersion(),  FOOTHOLD_PLATFORM, kHashVersion};
}

std::string ThisMachine() {
  return std::format("{}, {}, host {}", ProcessorName(),
                     reports::Counted(sysconf(_SC_NPROCESSORS_ONLN), "core"), HostLabel());
}

}  // namespace foothold::sim
