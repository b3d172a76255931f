// The two WebGL 2 programs: one for triangles, and one that widens each line into a strip.
// An item's `tag` is its number, its colour, and the ticks from and until which it is there.
const SHADER_HEAD = `#version 300 es
precision highp float;
uniform mat4 toClip;
uniform vec4 rotation;
uniform vec3 shift, eye;
uniform vec2 pixel;  // A CSS pixel in clip space.
uniform float tick, cut, chosen, near, nudge, width, alpha, grid, picking;
vec3 unpack(float rgb) { return mod(floor(rgb / vec3(65536.0, 256.0, 1.0)), 256.0) / 255.0; }
`;

const VERTEX_HEAD = `${SHADER_HEAD}
layout(location = 0) in vec4 tag;
layout(location = 1) in vec3 first;
out vec3 place;
flat out vec2 item;
vec3 moved(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v) + shift; }
// A mark is nudged some metres toward the eye, and more from afar,
// so that the surface that it lies on does not hide it.
vec4 clipped(vec3 v) { return toClip * vec4(mix(v, eye, nudge * (1.0 / distance(v, eye) + 0.01)), 1.0); }
bool absent() { return tick < tag.z || tick >= tag.w; }
`;

const FRAGMENT_HEAD = `${SHADER_HEAD}
in vec3 place;
flat in vec2 item;
out vec4 colour;
void finish(vec3 rgb) {
  if (place.z > cut) discard;
  colour = picking > 0.0 ? vec4(unpack(item.x), 1.0) : vec4(rgb, alpha);
}
`;

const SHADERS = {
  triangles: [`${VERTEX_HEAD}
void main() {
  place = moved(first);
  item = tag.xy;
  gl_Position = absent() ? vec4(2.0, 2.0, 2.0, 1.0) : clipped(place);
}`, `${FRAGMENT_HEAD}
void main() {
  vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
  float light = 0.66 + 0.36 * dot(normal, normalize(vec3(-0.25, -0.55, 0.8)));
  // Lines a metre apart give the scale, and fade where they would crowd.
  vec3 stride = fwidth(place) + 1e-6;
  vec3 lines = (1.0 - min(abs(fract(place + 0.5) - 0.5) / stride, 1.0)) *
               step(abs(normal), vec3(0.9)) * (1.0 - smoothstep(0.08, 0.3, stride));
  vec3 rgb = unpack(item.y) * light * (1.0 - 0.13 * grid * max(lines.x, max(lines.y, lines.z)));
  finish(item.x == chosen ? mix(rgb, vec3(1.0, 0.95, 0.3), 0.35) : rgb);
}`],
  lines: [`${VERTEX_HEAD}
layout(location = 2) in vec3 second;
void main() {
  bool isFirst = gl_VertexID < 2;
  vec3 other = moved(isFirst ? second : first);
  place = moved(isFirst ? first : second);
  vec4 here = clipped(place), there = clipped(other);
  bool behind = here.w < near && there.w < near;
  if (here.w < near) {
    place = mix(place, other, (near - here.w) / (there.w - here.w));
    here = clipped(place);
  }
  if (there.w < near) there = mix(there, here, (near - there.w) / (here.w - there.w));
  vec2 along = normalize((there.xy / there.w - here.xy / here.w) / pixel + 1e-9);
  vec2 aside = vec2(-along.y, along.x) * (gl_VertexID == 0 || gl_VertexID == 3 ? 1.0 : -1.0);
  float reach = (tag.x == chosen ? 2.0 : 1.0) * width / 2.0;
  item = tag.xy;
  gl_Position = absent() || behind ? vec4(2.0, 2.0, 2.0, 1.0)
                                   : here + vec4((aside - along / 2.0) * pixel * reach * here.w, 0.0, 0.0);
}`, `${FRAGMENT_HEAD}
void main() { finish(unpack(item.y)); }`],
};
