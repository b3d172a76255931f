#include "tests/sim/replay/workspace.h"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <format>

#include "sim/replay/record_stream.h"

namespace foothold::sim {

const std::string kClosingDoor = R"(
  name: "door"
  world {
    grid {
      rows: "#############"
      rows: "#...........#"
      rows: "#.#########.#"
      rows: "#.#########.#"
      rows: "#...........#"
      rows: "#############"
    }
    bodies { name: "door" box { x: 0.9 y: 0.9 z: 2 } position { x: 6.5 y: 1.5 z: 1 } absent: true }
  }
  agents { name: "a" start { x: 1.5 y: 1.5 } goal { x: 11.5 y: 1.5 } }
  events { tick: 60 spawn: "door" }
)";

Workspace::Outcome Workspace::Foothold(const std::string& arguments) const {
  const ScratchFolder streams;
  const int status = std::system(  // NOLINT(bugprone-command-processor)
      std::format("cd '{0}' && '{1}' {2} >'{3}/out' 2>'{3}/err'", folder.path().string(),
                  FOOTHOLD_PROGRAM, arguments, streams.path().string())
          .c_str());
  return {WEXITSTATUS(status), Contents(streams.path() / "out"), Contents(streams.path() / "err")};
}

std::string Workspace::Fine(const std::string& arguments) const {
  const Outcome outcome = Foothold(arguments);
  EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err << outcome.out;
  return outcome.out;
}

void Workspace::ExpectRefusal(const std::string& arguments, int status,
                              const std::string& message) const {
  const Outcome outcome = Foothold(arguments);
  EXPECT_EQ(outcome.status, status) << arguments;
  EXPECT_THAT(outcome.err + outcome.out, testing::HasSubstr(message)) << arguments;
}

void Workspace::Rewrite(const std::string& name,
                        const std::function<void(replay::v1::Record&)>& edit) const {
  RecordReader reader = *RecordReader::Open(folder.path() / name);
  const std::unique_ptr<RecordWriter> writer = *RecordWriter::Open(folder.path() / name);
  while (!reader.at_end()) {
    replay::v1::Record record = *reader.Next();
    edit(record);
    writer->Write(record);
  }
  ASSERT_TRUE(writer->Publish().ok());
}

void Workspace::RewriteBuild(const std::string& name,
                             const std::function<void(replay::v1::Build&)>& edit) const {
  Rewrite(name, [&](replay::v1::Record& record) {
    if (record.has_header()) edit(*record.mutable_header()->mutable_build());
  });
}

}  // namespace foothold::sim
