// A climb from the side: the chosen agent's latest or, with none chosen, the latest of all.
class ClimbView {
  #figure;
  #replay;
  #player;
  #scale = 1;  // Pixels a metre.
  #origin = {x: 0, y: 0};

  constructor(figure, replay, player) {
    this.#figure = figure;
    this.#replay = replay;
    this.#player = player;
    figure.hidden = false;
    fillLegend(find('.legend', figure), CLIMB_LEGEND);
  }

  draw() {
    const {pen, width, height} = penFor(find('canvas', this.#figure));
    const {tick, agent: chosen} = this.#player;
    const {name, climb} = this.#latestClimb();
    if (!climb) {
      label(pen, 'A climb shows here, from the side', {x: width / 2, y: height / 2});
      return this.#describe(chosen === null ? 'No climb so far.' : `Agent ${chosen}: no climb so far.`);
    }
    const index = Math.min(tick - climb.firstTick, climb.frames.length - 1);
    const probe = climb.probes.findLast(it => it.tick <= tick);
    this.#frame(climb, width, height);
    this.#drawCrossSection(pen, climb.crossSections.findLast(it => it.tick <= tick));
    for (const query of probe?.queries ?? []) this.#drawQuery(pen, query);
    this.#drawMotion(pen, climb.frames, index);
    if (probe) this.#drawCandidates(pen, probe.candidates);
    drawScale(pen, this.#scale, {x: 10, y: height - 9});
    this.#describe(ClimbView.#motionInWords(name, climb, index, tick), probe);
  }

  #latestClimb() {
    const {tick, agent: chosen} = this.#player;
    let latest = {};
    for (const {name, climbs} of this.#replay.agents) {
      const climb = (chosen ?? name) === name && climbs.findLast(it => it.firstTick <= tick);
      // Of those under way, the one that began first, so that the view stays with it.
      const seen = climb && Math.min(tick, climb.firstTick + climb.frames.length - 1);
      if (climb && (!latest.climb || seen > latest.seen ||
                    (seen === latest.seen && climb.firstTick < latest.climb.firstTick))) {
        latest = {name, climb, seen};
      }
    }
    return latest;
  }

  #frame(climb, width, height) {
    const margin = 0.6;
    const feet = [...climb.frames.flatMap(frame => [frame.actual, frame.planned ?? frame.actual]),
                  ...climb.probes.flatMap(probe => probe.candidates.map(it => it.end))];
    const extent = (axis, pick) => feet.reduce((most, at) => pick(most, at[axis]), feet[0][axis]);
    const tallest = climb.frames.reduce((most, frame) => Math.max(most, frame.height), 0);
    const [left, right] = [extent('x', Math.min) - 2 * margin, extent('x', Math.max) + 2 * margin];
    const [low, high] = [extent('y', Math.min) - margin, extent('y', Math.max) + tallest + margin];
    this.#scale = Math.min(width / (right - left), height / (high - low));
    this.#origin = {x: (width - (left + right) * this.#scale) / 2,
                    y: (height + (low + high) * this.#scale) / 2};
  }

  #onCanvas({x, y}) {
    return {x: this.#origin.x + x * this.#scale, y: this.#origin.y - y * this.#scale};
  }

  #drawCrossSection(pen, {slabs}) {
    for (const inPlane of [false, true]) {
      paint(pen, {fill: inPlane ? colour.raised : colour.rule}, () => {
        for (const {min, max} of slabs.filter(slab => slab.inPlane === inPlane)) {
          const {x, y} = this.#onCanvas({x: min.x, y: max.y});
          pen.rect(x, y, (max.x - min.x) * this.#scale, (max.y - min.y) * this.#scale);
        }
      });
    }
  }

  #drawCapsule(pen, feet, {radius, height}, style) {
    const {x, y} = this.#onCanvas({x: feet.x - radius, y: feet.y + height});
    const [across, up] = [2 * radius * this.#scale, height * this.#scale];
    paint(pen, style, () => pen.roundRect(x, y, across, up, across / 2));
  }

  #drawLine(pen, points, style) {
    paint(pen, style, () => traceLine(pen, points.map(point => this.#onCanvas(point))));
  }

  #drawQuery(pen, query) {
    if (query.radius > 0) this.#drawCapsule(pen, query.to, query, {...styles.probe(), alpha: 0.2});
    this.#drawLine(pen, [query.from, query.to], {...styles.probe(), alpha: 0.8});
    if (query.hit) symbols.hit(pen, this.#onCanvas(query.hit));
  }

  #drawMotion(pen, frames, index) {
    const frame = frames[index];
    this.#drawLine(pen, frames.slice(0, index + 1).map(it => it.actual), styles.actual());
    this.#drawLine(pen, frames.map(it => it.planned).filter(Boolean), styles.planned());
    this.#drawCapsule(pen, frame.actual, frame, {fill: colour.path, alpha: 0.3});
    this.#drawCapsule(pen, frame.actual, frame, styles.actual());
    if (frame.planned) this.#drawCapsule(pen, frame.planned, frame, styles.planned());
  }

  // Those that end in the same place are stacked below it.
  #drawCandidates(pen, candidates) {
    const taken = [];
    candidates.forEach(({end}, rank) => {
      const at = this.#onCanvas(end);
      while (taken.some(other => Math.hypot(other.x - at.x, other.y - at.y) < 17)) at.y += 6;
      taken.push(at);
      symbols.candidate(pen, at, rank + 1);
    });
  }

  static #motionInWords(name, climb, index, tick) {
    const {action, phase, planned, offPlan} = climb.frames[index];
    const then = climb.firstTick + index;
    const off = planned && `${offPlan.toFixed(2)} m off its plan`;
    return `Agent ${name}${then < tick ? `, back at tick ${then}` : ''}: ` +
        [action, phase, off].filter(Boolean).join(', ') + '.';
  }

  #describe(motion, probe) {
    const outcome = probe?.refusal ? `was refused: ${probe.refusal}` : `chose ${probe?.chosen}`;
    const candidates = (probe?.candidates ?? []).map((it, rank) =>
        ` (${rank + 1}) ${it.action} costs ${it.cost}${it.refusal && `, refused: ${it.refusal}`}.`);
    const verdicts = (probe?.verdicts ?? []).map(it => ` ${it.action}: ${it.verdict}.`);
    setText(find('.motion', this.#figure), motion);
    setText(find('.probe', this.#figure),
            probe ? `The probe of tick ${probe.tick} ${outcome}.${[...candidates, ...verdicts].join('')}` : '');
  }
}

