// Reads what reports::WriteModel wrote. reports/view3d/model.h says what it all means.
const Layer = {level: 0, floors: 1, links: 2, anchors: 3, refused: 4, otherRefused: 5, paths: 6, agents: 7};
const EVERY_PROFILE = -1;

function readModel(reader) {
  // Each number is the change from the one before it in `last`.
  const changes = last => last.map((value, i) => last[i] = value + reader.number());
  const readIndices = () => {
    let index = 0;
    return Uint32Array.from({length: reader.number()}, () => index += reader.number());
  };
  const point = [0, 0, 0];
  const readVertices = () => Float64Array.from(
      {length: 3 * reader.number()}, (_, i) => (point[i % 3] += reader.number()) / 1000);
  const readMotion = () => {
    const [tick, shift, rotation] = [[0], [0, 0, 0], [0, 0, 0, 0]];
    return reader.list(() => ({tick: changes(tick)[0], shift: changes(shift).map(it => it / 1000),
                               rotation: changes(rotation).map(it => it / 1e7)}));
  };
  const profiles = reader.list(() => reader.text());
  const items = reader.list(() => ({
    layer: reader.number(), profile: reader.number(), name: reader.text(), text: reader.text(),
    colour: reader.number(), from: reader.number(), until: reader.number(), vertices: readVertices(),
    triangles: readIndices(), lines: readIndices(), motion: readMotion(),
  }));
  return {profiles, items};
}

// The box around some items as they first are, or null if they have no vertex.
function boundsOf(items) {
  const [min, max] = [Infinity, -Infinity].map(far => [far, far, far]);
  for (const {vertices} of items) {
    vertices.forEach((value, i) => {
      min[i % 3] = Math.min(min[i % 3], value);
      max[i % 3] = Math.max(max[i % 3], value);
    });
  }
  return min[0] < Infinity ? {min, max} : null;
}
