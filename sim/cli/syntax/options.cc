#include "sim/cli/syntax/options.h"

#include <format>

#include "reports/format/text.h"
#include "sim/experiment/shipped.h"

namespace foothold::sim {

CLI::Validator WholeNumber(uint64_t least, uint64_t most) {
  const auto check = [=](std::string& text) -> std::string {
    const std::optional<uint64_t> value = reports::NumberIn<uint64_t>(text);
    if (!value || *value < least || *value > most) {
      return std::format("expected a whole number from {} to {}, not '{}'", least, most, text);
    }
    text = std::to_string(*value);
    return "";
  };
  return {check, ""};
}

CLI::Validator ShippedName(const std::string& folder) {
  const auto find = [=](std::string& text) -> std::string {
    const Result<std::filesystem::path> file = FileOrShipped(text, ShippedScenarios() / folder);
    if (!file.ok()) return file.error().message;
    text = file->string();
    return "";
  };
  return {find, ""};
}

void AddScenarioOptions(CLI::App& command, ScenarioArguments& arguments,
                        const std::string& seed_help) {
  AddArgument(command, "SCENARIO", arguments.file,
              "A .txtpb, .json or .binpb file, or a name from 'foothold list scenarios'")
      ->transform(ShippedName("library"));
  AddNumber(command, "--seed", "N", arguments.seed, 0, UINT64_MAX, seed_help);
  AddOption(command, "--set", "FIELD=VALUE", arguments.overrides,
            "Change a field: --set 'crowds[0].count=50'. May be repeated");
}

void AddMinutes(CLI::App& command, std::optional<double>& minutes, const std::string& help) {
  const auto check = [](const std::string& text) -> std::string {
    const std::optional<double> value = reports::NumberIn<double>(text);
    return value && *value > 0 && *value <= 1e6
               ? ""
               : std::format("expected a number above 0, and up to 1000000, not '{}'", text);
  };
  AddOption(command, "--minutes", "M", minutes, help)->check(check);
}

void AddJobs(CLI::App& command, std::optional<int>& jobs) {
  AddNumber(command, "--jobs", "N", jobs, 1, 1024, "Runs at once (default: all cores)");
}

CLI::Option* AddForce(CLI::App& command, bool& force, const std::string& what) {
  return command.add_flag("--force", force, "Replace " + what);
}

}  // namespace foothold::sim
