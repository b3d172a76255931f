// A small picture of a symbol, a style or a colour, drawn as the views draw it.
class Swatch {
  static #all = [];
  canvas = element('canvas', 'swatch');

  static drawAll() { for (const swatch of Swatch.#all) swatch.#draw(); }

  constructor(sample) {
    this.sample = sample;
    this.canvas.setAttribute('aria-hidden', 'true');
    Swatch.#all.push(this);
  }

  #draw() {
    const {pen, width, height} = penFor(this.canvas);
    const {symbol, line, area} = this.sample;
    const y = height / 2;
    if (symbol) symbols[symbol](pen, {x: width / 2, y});
    if (line) paint(pen, styles[line](), () => traceLine(pen, [{x: 2, y}, {x: width - 2, y}]));
    if (area) paint(pen, area(), () => pen.rect(3, 3, width - 6, height - 6));
  }
}

function fillLegend(list, entries) {
  for (const [text, sample, shown = true] of entries) {
    if (shown) list.appendChild(element('li')).append(new Swatch(sample).canvas, text);
  }
}

const areaOf = name => ({area: () => ({fill: colour[name]})});

// Of what these replays show.
function mapLegend(replays) {
  const anyLook = test => replays.some(replay => replay.map.looks.some(test));
  const anyFrame = test => replays.some(replay => replay.anyFrame(test));
  const anyPath = replays.some(replay => replay.hasPaths);
  const anyLeap = anyFrame(frame => frame.path.some(stop => !stop.walked));
  const anyHazard = anyFrame(frame => frame.hazard);
  const anyMark = mark => anyFrame(frame => frame.marks & mark);
  const anyBelief = belief => replays.some(replay => replay.map.beliefs.some(it => it.belief === belief));
  const lowest = lowestFloorOf(replays[0].map);
  const isRaised = look => !look.wall && !look.obstacle && look.floors.at(-1) > lowest;
  return [
    ['Agent', {symbol: 'agent'}],
    ['Agent under a floor', {symbol: 'coveredAgent'}, anyLook(look => look.floors.length > 1)],
    ['Path', {line: 'path'}, anyPath],
    ['Link or drop', {line: 'link'}, anyLeap],
    ['Goal', {symbol: 'goal'}, anyPath],
    ['Invalid path', {line: 'invalidPath'}, anyHazard],
    ['Its hazard', {symbol: 'hazard'}, anyHazard],
    ['Dependency region', {area: styles.region}, anyPath],
    ['Wall', areaOf('wall'), anyLook(look => look.wall)],
    ['No floor', areaOf('void'), anyLook(look => look.floors.length === 0)],
    ['Higher ground', areaOf('raised'), anyLook(isRaised)],
    ['Costly ground', areaOf('costly'), anyLook(look => look.costly)],
    ['New obstacle', areaOf('obstacle'), anyLook(look => look.obstacle)],
    ['Just changed', {area: styles.change}, replays.some(replay => replay.map.changes.length > 0)],
    ['True, but not believed', {symbol: 'unaware'}, anyBelief(Belief.unaware)],
    ['Believed, but not true', {symbol: 'mistaken'}, anyBelief(Belief.mistaken)],
    ['Detected', {symbol: 'detected'}, anyMark(Mark.detected)],
    ['Missed', {symbol: 'missed'}, anyMark(Mark.missed)],
    ['False alarm', {symbol: 'falseAlarm'}, anyMark(Mark.falseAlarm)],
  ];
}

const CLIMB_LEGEND = [
  ['Actual', {line: 'actual'}],
  ['Planned', {line: 'planned'}],
  ['Probe', {line: 'probe'}],
  ['Its hit', {symbol: 'hit'}],
  ['Candidate', {symbol: 'candidate'}],
  ['Solid', areaOf('raised')],
  ['Beside', areaOf('rule')],
];

