#include "bench/maps/public_map.h"

#include <cstdlib>
#include <filesystem>
#include <string>
#include <variant>

#include "bench/support/measure.h"
#include "scenarios/benchmark.h"

namespace foothold::bench {

std::optional<PublicMap> ReadPublicMap(benchmark::State& state, std::string_view name) {
  const char* folder = std::getenv("FOOTHOLD_MAPS");
  const std::filesystem::path file =
      std::filesystem::absolute(folder != nullptr ? folder : "../shared/maps") /
      (std::string(IsTiny() ? "arena" : name) + ".map.scen");
  if (!std::filesystem::exists(file)) {
    state.SkipWithMessage("there is no " + file.string() + "; set FOOTHOLD_MAPS");
    return std::nullopt;
  }
  const Result<scenarios::Benchmark> loaded = scenarios::LoadBenchmark(file);
  if (!loaded.ok()) {
    Fail(state, loaded.error().ToString());
    return std::nullopt;
  }
  PublicMap map = {file.parent_path() / file.stem(), loaded->map};
  for (const scenarios::BenchmarkCommand& command : loaded->commands) {
    if (const auto* query = std::get_if<scenarios::Query>(&command)) map.queries.push_back(*query);
  }
  return map;
}

}  // namespace foothold::bench
