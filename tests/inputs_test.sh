#!/usr/bin/env bash
# Runs the real program on inputs past each limit, under a cap on its memory, and on files as people
# save them. Usage: inputs_test.sh PROGRAM
set -euo pipefail
program=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ulimit -v $((1 << 20)) # 1 GiB

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# refused FILE MESSAGE
refused() {
  local said status=0
  said=$("$program" check "$1" 2>&1) || status=$?
  [[ $status == 2 && $said == *"$2"* ]] || fail "$1 gave status $status and: $said"
}

# refused_text FILE TEXT MESSAGE
refused_text() {
  printf '%b' "$2" >"$1"
  refused "$1" "$3"
}

# repeated COUNT TEXT, in which & stands for the copy's number.
repeated() {
  seq "$1" | sed "s|.*|$2|"
}

ros_map() {
  printf 'image: %s\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.6\nfree_thresh: 0.2\n' "$1"
}

# refused_model BODIES MESSAGE
refused_model() {
  echo "<mujoco><worldbody>$1</worldbody></mujoco>" >model.xml
  refused_text s.txtpb "world { mjcf_file: 'model.xml' }" "model.xml: exceeds the limit of $2"
}

for extension in txtpb json binpb map scen patch yaml obj gltf glb stl; do
  truncate --size=257M "large.$extension"
  refused "large.$extension" "256 MiB"
done

refused_text m.yaml "image: $(repeated 5000 '[')" "64 levels of nesting"
refused_text m.map 'type octile\nheight 8193\nwidth 8193\nmap\n' "8,192 cells"
echo "P5 100000 100000 255" >m.pgm
refused_text m.yaml "$(ros_map m.pgm)" "8192 x 8192 cells"
refused_text s.txtpb "world { grid { cell_size: 0.001 generate { maze {} } } }" "8192 x 8192 cells"
refused_text s.txtpb "agents { name: 'a' start {} goal { x: 1e6 } }" "8192 a side"
{ echo "P5 2300 2300 255" && head --bytes=5290000 /dev/zero; } >hills.pgm
refused_text s.txtpb "world { meshes { name: 'm' file: 'hills.pgm' } }" "10,000,000 triangles"
refused_text s.txtpb "max_ticks: 100000001" "100,000,000 ticks"

field="world { grid { open { columns: 1000 rows: 1000 } } }"
refused_text s.txtpb "$(repeated 100001 'agents { name: "&" }')" "100,000 agents"
# Each "B\0" is an empty agent, and there are 30 million.
head --bytes=60M <(yes B) | tr '\n' '\0' >s.binpb
refused s.binpb "100,000 agents"
refused_text s.txtpb "$field crowds { count: 60000 } crowds { count: 60000 }" "100,000 agents"
refused_text s.txtpb "$field crowds { agents_per_100_m2: 90 }" "900000 agents are past the limit"
refused_text s.txtpb "$field churn { obstacles_per_second: 100000 }" "200000 bodies"
refused_text s.txtpb "world { $(repeated 200001 'bodies { name: "&" }') }" "200,000 bodies"
refused_text s.txtpb "world { $(repeated 2001 'bodies { name: "&" sphere_radius: 1 motion: DYNAMIC }') }" "2,000 dynamic"
refused_model "$(repeated 2001 '<body><freejoint/><geom size="1"/></body>')" "2,000 dynamic bodies"
refused_model '<replicate count="500"><replicate count="500"><body/></replicate></replicate>' "200,000 bodies"
refused_model '<replicate count="200001"><geom size="1"/></replicate>' "200,000 geoms"

# A wall in an included file, which the walk must go round.
mkdir clean "à la carte"
echo '<mujoco><include file="wall.XML"/></mujoco>' >clean/yard.xml
echo '<mujoco><worldbody><geom type="box" size="0.1 2 1" pos="2.5 0 1"/></worldbody></mujoco>' >clean/wall.XML
cat >clean/walk.txtpb <<'END'
max_ticks: 600.0
world { mjcf_file: "yard.xml" }
agents { name: "a" start {} goal { x: 4.5 } }
expect { value: "metrics.distance" min: 6 max: 8 }
END
for file in clean/*; do
  sed 's/$/ \t\r/' "$file" | iconv --from-code=UTF-8 --to-code=UTF-16 >"à la carte/${file#*/}"
done
expected=$(LC_ALL=C "$program" run clean/walk.txtpb --json)
for locale in C.UTF-8 de_DE.UTF-8 nowhere; do
  actual=$(env LC_ALL=$locale "$program" run "à la carte/walk.txtpb" --json)
  [[ $actual == "$expected" ]] || fail "UTF-16 in the locale $locale gave: $actual"
done
