// How each thing is drawn, in the views and in the legend. No two differ by colour alone.
const styles = {
  path: () => ({stroke: colour.path, width: 1.5}),
  invalidPath: () => ({stroke: colour.missed, width: 2, dash: [6, 5]}),
  link: () => ({stroke: colour.path, width: 3, dash: [0.1, 5]}),
  region: () => ({fill: colour.path, alpha: 0.16}),
  change: () => ({stroke: colour.ink, width: 1.5}),
  probe: () => ({stroke: colour.falseAlarm, width: 1}),
  planned: () => ({stroke: colour.missed, width: 2, dash: [5, 5]}),
  actual: () => ({stroke: colour.path, width: 2}),
};

// Strokes lines around a point, with a halo that keeps them clear of what is behind.
function drawStrokes(pen, at, size, stroke, lines) {
  const trace = () => lines.forEach(
      line => traceLine(pen, line.map(([x, y]) => ({x: at.x + x * size, y: at.y + y * size}))));
  paint(pen, {stroke: colour.paper, width: 5}, trace);
  paint(pen, {stroke, width: 2.5}, trace);
}

function drawDisc(pen, {x, y}, radius, style) {
  paint(pen, style, () => pen.arc(x, y, radius, 0, 2 * Math.PI));
}

// Fades and hatches areas that have changed, although the agents' map does not have that.
function drawUnaware(pen, areas, width) {
  paint(pen, {fill: colour.floor, alpha: 0.55}, () => areas.forEach(area => pen.rect(...area)));
  paint(pen, {stroke: colour.missed, width},
        () => areas.forEach(([x, y, w, h]) => traceLine(pen, [{x, y}, {x: x + w, y: y + h}])));
}

// Tints and crosses areas where the agents' map has a change that the world does not.
function drawMistaken(pen, areas, width) {
  paint(pen, {fill: colour.falseAlarm, alpha: 0.3}, () => areas.forEach(area => pen.rect(...area)));
  paint(pen, {stroke: colour.falseAlarm, width}, () => areas.forEach(([x, y, w, h]) => {
    traceLine(pen, [{x, y}, {x: x + w, y: y + h}]);
    traceLine(pen, [{x: x + w, y}, {x, y: y + h}]);
  }));
}

const symbols = {
  unaware(pen, {x, y}) {
    paint(pen, {fill: colour.obstacle}, () => pen.rect(x - 6, y - 6, 12, 12));
    drawUnaware(pen, [[x - 6, y - 6, 12, 12]], 1.5);
  },
  mistaken: (pen, {x, y}) => drawMistaken(pen, [[x - 6, y - 6, 12, 12]], 1.5),
  detected: (pen, at) =>
      drawStrokes(pen, at, 5, colour.detected, [[[-1, 0], [-0.3, 0.8], [1, -0.9]]]),
  missed: (pen, at) =>
      drawStrokes(pen, at, 5, colour.missed, [[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]]),
  falseAlarm: (pen, at) =>
      drawStrokes(pen, at, 5, colour.falseAlarm, [[[0, -1], [1, 0], [0, 1], [-1, 0], [0, -1]]]),
  climb: (pen, at) =>
      drawStrokes(pen, at, 5, colour.path, [[[-1, 1], [-1, 0], [0, 0], [0, -1], [1, -1]]]),
  hazard: (pen, at) =>
      drawStrokes(pen, at, 5, colour.missed, [[[0, -1], [1, 0.8], [-1, 0.8], [0, -1]]]),
  change: (pen, {x, y}) => paint(pen, {...styles.change(), fill: colour.obstacle},
                                 () => pen.rect(x - 5, y - 5, 10, 10)),
  agent: (pen, at, radius = 5) =>
      drawDisc(pen, at, radius, {fill: colour.path, stroke: colour.paper, width: 1}),
  coveredAgent: (pen, at, radius = 5) =>
      drawDisc(pen, at, radius, {fill: colour.paper, stroke: colour.path}),
  goal: (pen, at) => drawDisc(pen, at, 2.5, {stroke: colour.path}),
  hit: (pen, at) => drawDisc(pen, at, 2.5, {fill: colour.falseAlarm}),
  candidate(pen, at, rank = 1) {
    drawDisc(pen, at, 8, {fill: colour.paper, stroke: colour.detected, width: 2});
    label(pen, String(rank), {x: at.x, y: at.y + 0.5});
  },
};

