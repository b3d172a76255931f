#include "scenarios/tracks/track_file.h"

#include <gmock/gmock.h>

#include "scenarios/loading/check_file.h"
#include "tests/scenarios/helpers.h"
#include "tests/support/files.h"

namespace foothold::scenarios {
namespace {

using testing::HasSubstr;

// The canonical text, or the error.
std::string Reading(std::string_view bytes) {
  const FileBundle bundle = {"/", {{"/t.csv", std::string(bytes)}}};
  const BundleScope scope = BundleScope::Sealed(bundle);
  const Result<TrackFile> file = ReadTrackFile("t.csv");
  return file.ok() ? TrackFileText(*file) : Fault(file);
}

TEST(TrackFile, ReadsCsvAsPeopleSaveIt) {
  const std::string plain = "time,id,x,y\n0,7,1.5,-2\n0.5,7,2,-2\n0.25,ann,4,40\n";
  const std::string quoted =
      "\"time\",\"id\",\"x\",\"y\",\"note\"\n\"0\",\"7\",\"1.5\",\"-2\",\"a \"\"b\"\",\nc\"\n"
      "0.5,7,2,-2\n0.25,\"ann\",4,40,\n";
  const std::string titled =
      "Lobby, camera 2\n\nt (s), track_id, x [m], y [m]\n0, 7, 1.5, -2\n5e-1, 7.0, 2E+0, -2\n"
      "+0.25, ann, 4, 4e1\n";
  for (const std::string& bytes : std::vector<std::string>{
           plain,
           "\xef\xbb\xbfTime,ID,X,Y\r\n0,7,1.5,-2\r\n\r\n0.5,7,2,-2\r\n0.25,ann,4,40",
           "y,x,id,time\n40,4,ann,0.25\n-2,2,7,0.5\n-2,1.5,7,0\n",
           "time;id;x;y\n0;7;1,5;-2\n0,5;7,0;2;-2\n;;;\n0,25;ann;4;40\n",
           "\ttime\tid\tnote\tx\ty\n1\t0\t7\t\t1.5\t-2\n2\t.5\t7\ta,b\t2\t-2\n3\t.25\tann\t\t4\t40",
           quoted,
           titled,
           "# time id x y\n0 7  1.5 -2\n# a remark\n0.5\t7 2 -2\n  0.25 ann 4 40  \n",
           "frame,time,id,x,y\n3,0,7,1.5,-2\n9,0.5,7,2,-2\n6,0.25,ann,4,40\n",
           plain + plain,
       }) {
    EXPECT_EQ(Reading(bytes), plain) << bytes;
  }
}

TEST(TrackFile, ReadsTheBareColumnsOfEthAndUcy) {
  const std::string plain = "frame,id,x,y\n1,2,-2.5,18\n11,2,-2.5,17\n";
  EXPECT_EQ(Reading("1 2 -2.5 18\n11.0\t2.0\t-2.5\t17\n"), plain);
  EXPECT_EQ(Reading("1,2,-2.5,18\n11,2,-2.5,17\n"), plain);
  EXPECT_EQ(Reading("1\t2\t-2,5\t18\n11\t2\t-2,5\t17\n"), plain);
  EXPECT_EQ(Reading("  1.0e+00  2.0e+00  -2.5e+00  0.0e+00  1.8e+01  0 0 -1.3e+00  \n"
                    "  1.1e+01  2.0e+00  -2.5e+00  0.0e+00  1.7e+01  0 0 -1.3e+00  \n"),
            plain);
}

TEST(TrackFile, AnErrorNamesTheLineAndTheCause) {
  for (const auto& [bytes, error] : std::vector<std::pair<std::string, std::string>>{
           {"\n\n", "t.csv:1: there are no positions"},
           {"time,id,x,y\n", "t.csv:1: no positions follow the header"},
           {"\ntime,id,x\n0,1,2\n", "t.csv:2: the header has no column 'y'"},
           {"when,id,x,y\n0,1,2,3\n", "t.csv:1: the header has no column 'time' or 'frame'"},
           {"a,b,c,d\n0,1,2,3\n", "t.csv:1: expected a header"},
           {"0 1 2 3 4\n", "t.csv:1: expected a header"},
           {"time,id,x,y,X\n0,1,2,3,4\n", "t.csv:1: the header has two columns 'x'"},
           {"time (ms),id,x,y\n0,1,2,3\n", "t.csv:1: the column 'time (ms)' must be in 's'"},
           {"time,id,x,y\n0,1,2,3\n1,1,2,5,3,5\n", "t.csv:3: expected 4 columns"},
           {"0 1 2 3\n\n1 1 2\n", "t.csv:3: expected 4 columns"},
           {"time,id,x,y,n\n0,1,2,3,\"\n\"\n1,1,NaN,3\n", "t.csv:4: x must be a number, not 'NaN'"},
           {"time,id,x,y\n#DIV/0!,1,2,3\n", "t.csv:2: time must be a number, not '#DIV/0!'"},
           {"time,id,x,y\n0,,2,3\n", "t.csv:2: the id is empty"},
           {"time,id,x,y\n0,\"1,2,3\n1,1,2,3\n", "t.csv:2: a quote is never closed"},
           {"time,id,x,y\n0,1,2,1e9\n", "t.csv:2: y must be within"},
           {"frame;id;x;y\n990;1;2,5;3\n1.000;1;2,5;3\n", "t.csv:3: '1.000' has '.'"},
           {"time,id,x,y\n0,a,2,3\n1,a,2,3\n0,a,2,4\n",
            "t.csv:4: 'a' is somewhere else at the same time on line 2"},
       }) {
    EXPECT_THAT(Reading(bytes), HasSubstr("[tracks.invalid] " + error)) << bytes;
  }
}

// The extents are those of the data's own notes.
TEST(TrackFile, ReadsThePublicTracks) {
  SKIP_WITHOUT_PUBLIC_MAPS();
  for (const auto& [name, area] : {std::pair{"crowds_zara03.txt", Rect{{0, 0.5}, {15.4, 12.4}}},
                                   {"zara01_obsmat.txt", Rect{{-7.4, 5}, {6.4, 20.7}}}}) {
    const std::filesystem::path file = PublicMaps() / "tracks" / name;
    const TrackFile read = *ReadTrackFile(file);
    int64_t rows = 0;
    Aabb all = {{1e9, 1e9, 0}, {-1e9, -1e9, 0}};
    for (const Track& track : read.tracks) {
      rows += std::ssize(track.points);
      for (const Track::Point& point : track.points)
        all = Union(all, {WithZ(point.place, 0), WithZ(point.place, 0)});
    }
    const std::string text = Contents(file);
    EXPECT_EQ(rows, std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1)) << name;
    EXPECT_LT(Distance(all.min.xy(), area.min) + Distance(all.max.xy(), area.max), 0.3) << name;
    EXPECT_THAT(CheckFile(file)->summary, testing::StartsWith("tracks: "));
  }
}

TEST(Tracks, AreLoadedInSecondsFromTheEarliestRow) {
  const ScratchFolder folder;
  const std::string file = folder.Write("t.txt", "800 1 0 0\n780 2 0 0\n790 2 1 0\n");
  const auto load = [&](const std::vector<std::string>& overrides) {
    return FromText("movers { tracks { file: '" + file + "' } }", overrides);
  };
  EXPECT_THAT(Fault(load({})), HasSubstr("counts frames, so it needs seconds_per_frame"));
  EXPECT_THAT(Fault(load({"movers[0].tracks.seconds_per_frame=1e-6"})),
              HasSubstr("t.txt:3: '2' comes from line 2 at over 1000 m/s"));
  const Scenario scenario = *load({"movers[0].tracks.seconds_per_frame=0.5"});
  const std::vector<Track>& tracks = *scenario.tracks[0];
  ASSERT_EQ(tracks.size(), 2);
  EXPECT_EQ(tracks[0].points[1].time, 5);
  EXPECT_EQ(tracks[1].points[0].time, 10);
  EXPECT_EQ(load({"movers[0].tracks.seconds_per_frame=1", "movers[0].count=1"})->tracks[0]->size(),
            1);
}

TEST(Motion, WhatContradictsItselfIsRefused) {
  const auto body = [](const std::string& fields) {
    return "world { bodies { name: 'b' sphere_radius: 1 " + fields + " } }";
  };
  const std::string hinge = "hinge { position {} to_degrees: 90 }";
  const std::string loop = "loop { stops { position { x: 1 } } stops { position { x: 2 } } }";
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {body(hinge), "ok"},
           {body(loop), "ok"},
           {body(hinge + loop), "scenario.conflict"},
           {body("hinge { to_degrees: 90 }"), "hinge: needs a position"},
           {body("hinge { position {} }"), "hinge: needs an angle"},
           {body("hinge { position {} to_degrees: 9 axis {} }"), "axis: must be a direction"},
           {body("hinge { position {} to_degrees: 9 rest_seconds: 1 }"), "needs swings: true"},
           {body(hinge + " motion: DYNAMIC"), "motion: a body with a hinge or a loop is KINEMATIC"},
           {body(loop + " velocity { x: 1 }"), "velocity: a body with a hinge or a loop has no"},
           {body(loop + " position { x: 3 }"), "position: a body with a loop begins at its first"},
           {body("loop { stops { position {} } }"), "loop: needs at least two stops"},
           {body(loop) + "events { move { body: 'b' to {} } }", "no event can move it"},
           {"movers { pattern: PATROL }", "waypoints: PATROL needs at least two"},
           {"movers { pattern: STRAIGHT waypoints {} waypoints { z: 1 } }", "STRAIGHT needs two"},
           {"movers { radius: 1 box { x: 1 y: 1 } }", "scenario.conflict"},
           {"movers { box { x: 1 } }", "movers[0].box.y: must be from"},
           {"movers { tracks {} }", "movers[0].tracks: needs a file"},
           {"movers { count: 150000 } movers { count: 150000 }", "limit.exceeded"},
           {"churn { kinds {} }", "churn.kinds[0]: needs a name"},
           {"churn { kinds { name: 'a' share: 0 } }", "needs a kind with a share above 0"},
           {"churn { replay {} }", "churn.replay: needs a scen_file"},
       }) {
    EXPECT_THAT(Fault(FromText(text)), HasSubstr(error)) << text;
  }
}

}  // namespace
}  // namespace foothold::scenarios
