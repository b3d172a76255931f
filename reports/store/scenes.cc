#include "reports/store/scenes.h"

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "reports/store/json_reader.h"

namespace foothold::reports {
namespace {

constexpr std::string_view kCellLetters = ".~#o";  // [Scene::Cell]

Json SceneToJson(const Scene& scene) {
  std::vector<std::string> rows(scene.rows);
  for (size_t cell = 0; cell < scene.cells.size(); ++cell)
    rows[cell / scene.columns] += kCellLetters[static_cast<size_t>(scene.cells[cell])];
  std::vector<std::vector<double>> paths;
  for (const std::vector<Vec2>& path : scene.paths) {
    std::vector<double>& numbers = paths.emplace_back();
    for (const Vec2 point : path) numbers.insert(numbers.end(), {point.x, point.y});
  }
  return {{"cell_size", scene.cell_size},
          {"origin_x", scene.origin.x},
          {"origin_y", scene.origin.y},
          {"y_up", scene.y_up},
          {"tick", scene.tick},
          {"rows", rows},
          {"paths", paths}};
}

void ReadSceneCells(const JsonField& field, Scene& scene) {
  for (const JsonField& item : field.Items()) {
    const std::string row = item.Text();
    if (scene.rows++ == 0) scene.columns = static_cast<int>(row.size());
    if (std::cmp_not_equal(row.size(), scene.columns)) item.Refuse("is not as long as the first");
    if (row.find_first_not_of(kCellLetters) != row.npos) item.Refuse("has an unknown cell");
    for (const char letter : row)
      scene.cells.push_back(static_cast<Scene::Cell>(kCellLetters.find(letter)));
  }
  if (scene.cells.empty()) field.Refuse("must not be empty");
}

Scene ReadScene(const JsonField& field) {
  Scene scene = {.cell_size = field["cell_size"].Number(),
                 .origin = {field["origin_x"].Number(), field["origin_y"].Number()},
                 .y_up = field["y_up"].Flag(),
                 .tick = field["tick"].Whole(0, std::numeric_limits<int64_t>::max())};
  if (scene.cell_size <= 0) field["cell_size"].Refuse("must be positive");
  ReadSceneCells(field["rows"], scene);
  for (const JsonField& item : field["paths"].Items()) {
    const std::vector<double> numbers = item.Numbers();
    if (numbers.size() % 2 != 0) item.Refuse("must have an x and a y for each point");
    std::vector<Vec2>& path = scene.paths.emplace_back();
    for (size_t i = 1; i < numbers.size(); i += 2) path.push_back({numbers[i - 1], numbers[i]});
  }
  return scene;
}

}  // namespace

std::optional<std::string> ScenesText(const StudyRuns& study) {
  std::string text;
  for (size_t index = 0; index < study.conditions.size(); ++index) {
    const Condition& condition = study.conditions[index];
    for (const bool tuning : {false, true}) {
      const Scene& scene = (tuning ? condition.tuning : condition.runs).scene;
      if (scene.cells.empty()) continue;
      Json object = SceneToJson(scene);
      object.update({{"condition", index}, {"tuning", tuning}});
      // One line each: indented, a study's paths would take millions.
      text += (text.empty() ? "[\n" : ",\n") + object.dump();
    }
  }
  return text.empty() ? std::nullopt : std::optional(text + "\n]\n");
}

Status ReadScenes(std::string_view text, const std::string& file, StudyRuns& study) {
  JsonDocument document(text, file);
  for (const JsonField& item : document.root().Items()) {
    Condition& condition =
        study.conditions[item["condition"].Whole(0, std::ssize(study.conditions) - 1)];
    Scene& scene = (item["tuning"].Flag() ? condition.tuning : condition.runs).scene;
    if (scene.cells.empty()) scene = ReadScene(item);
  }
  return document.status();
}

}  // namespace foothold::reports
