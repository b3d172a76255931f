// Drawing on a canvas.

// The style sheet's colours, which depend on the scheme.
const colour = {};

function readColours() {
  const style = getComputedStyle(document.documentElement);
  for (const name of ['paper', 'ink', 'faint', 'rule', 'floor', 'raised', 'wall', 'void', 'costly',
                      'obstacle', 'path', 'missed', 'detected', 'falseAlarm']) {
    colour[name] = style.getPropertyValue(`--${name}`).trim();
  }
  colour.change = colour.obstacle;
  colour.climb = colour.path;
}

// A cleared context whose unit is the CSS pixel.
function penFor(canvas) {
  const {clientWidth: width, clientHeight: height} = canvas;
  const pixels = [width, height].map(size => Math.round(size * devicePixelRatio));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1])
    [canvas.width, canvas.height] = pixels;
  const pen = canvas.getContext('2d');
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineCap = pen.lineJoin = 'round';
  pen.font = '12px system-ui, sans-serif';
  return {pen, width, height};
}

// Fills and strokes the shape that `trace` makes.
function paint(pen, {fill, stroke, width = 1.5, dash = [], alpha = 1}, trace) {
  pen.save();
  pen.globalAlpha *= alpha;
  pen.beginPath();
  trace();
  if (fill) {
    pen.fillStyle = fill;
    pen.fill();
  }
  if (stroke) {
    Object.assign(pen, {strokeStyle: stroke, lineWidth: width}).setLineDash(dash);
    pen.stroke();
  }
  pen.restore();
}

function traceLine(pen, points) {
  points.forEach(({x, y}, index) => index ? pen.lineTo(x, y) : pen.moveTo(x, y));
}

function label(pen, text, {x, y}, align = 'center') {
  Object.assign(pen, {textAlign: align, textBaseline: 'middle', lineWidth: 3,
                      strokeStyle: colour.paper, fillStyle: colour.ink});
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

// `scale` is in pixels a metre.
function drawScale(pen, scale, {x, y}) {
  const power = 10 ** Math.floor(Math.log10(90 / scale));
  const metres = power * [5, 2, 1].find(factor => factor === 1 || factor * power * scale <= 90);
  const end = x + metres * scale;
  const text = `${Number(metres.toPrecision(1))} m`;
  paint(pen, {fill: colour.paper, alpha: 0.9},
        () => pen.roundRect(x - 6, y - 10, end - x + pen.measureText(text).width + 17, 16, 4));
  paint(pen, {stroke: colour.ink},
        () => traceLine(pen, [{x, y: y - 4}, {x, y}, {x: end, y}, {x: end, y: y - 4}]));
  label(pen, text, {x: end + 6, y: y - 1.5}, 'left');
}

