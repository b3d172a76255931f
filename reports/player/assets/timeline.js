// One kind of event in one replay: when they happened, and how many there have been.
class Lane {
  constructor(replay, kind, parent) {
    this.replay = replay;
    this.kind = kind;
    this.counts = countEvents(replay, kind);
    let sum = 0;
    this.sums = this.counts.map(count => sum += count);
    this.row = parent.appendChild(find('#lane').content.firstElementChild.cloneNode(true));
    this.row.dataset.kind = kind.key;
    find('.name', this.row).append(new Swatch({symbol: kind.key}).canvas, kind.label);
    find('.total', this.row).textContent = sum;
  }

  showCount(tick) {
    setText(find('.so-far', this.row), String(this.sums[this.replay.indexAt(tick)] ?? 0));
  }
}

// The lanes of all replays. A click on a mark goes to its event, and dragging along a lane scrubs.
class Timeline {
  static #BAR_WIDTH = 2;
  static #REACH = 5;  // In pixels: how near a click must be to a mark, and how far a drag goes.
  #player;
  #lanes = [];
  #drawnFor;  // The chosen agent.

  constructor(parent, player, kinds) {
    this.#player = player;
    for (const replay of player.replays) {
      const group = parent.appendChild(element('div', 'lanes'));
      group.append(element('h3', '', replay.strategy));
      this.#lanes.push(...kinds.map(kind => new Lane(replay, kind, group)));
    }
    for (const lane of this.#lanes) this.#scrubWith(lane);
  }

  draw(afresh) {
    const {tick, agent} = this.#player;
    find('#timeline').style.setProperty('--at', `${100 * this.#shareOf(tick)}%`);
    for (const lane of this.#lanes) lane.showCount(tick);
    if (afresh || agent !== this.#drawnFor) this.#lanes.forEach(lane => this.#drawLane(lane));
    this.#drawnFor = agent;
  }

  #shareOf(tick) {
    const {firstTick, lastTick} = this.#player;
    return (tick - firstTick) / Math.max(1, lastTick - firstTick);
  }

  static #barCount(width) { return Math.max(1, Math.floor(width / Timeline.#BAR_WIDTH)); }

  #barOf(tick, bars) { return Math.round(this.#shareOf(tick) * (bars - 1)); }

  #bars(counts, width) {
    const bars = Array(Timeline.#barCount(width)).fill(0);
    counts.forEach((count, index) => {
      bars[this.#barOf(this.#player.firstTick + index, bars.length)] += count;
    });
    return bars;
  }

  // Lanes of one kind share a scale. The chosen agent's events stand out from the others'.
  #drawLane({replay, kind, counts, row}) {
    const {pen, width, height} = penFor(find('.track canvas', row));
    const tallest = Math.max(1, ...this.#lanes.filter(lane => lane.kind === kind)
                                    .flatMap(lane => this.#bars(lane.counts, width)));
    const drawBars = (of, alpha) => paint(pen, {fill: colour[kind.key], alpha}, () => {
      this.#bars(of, width).forEach((count, i, bars) => {
        const size = count && height * (0.4 + 0.6 * count / tallest);
        pen.rect(i * width / bars.length, height - size, width / bars.length, size);
      });
    });
    const shade = (from, to) => paint(pen, {fill: colour.rule}, () => pen.rect(
        this.#shareOf(from) * width, 0, (this.#shareOf(to) - this.#shareOf(from)) * width, height));
    if (kind.scored && replay.warmupTicks > replay.firstTick) shade(replay.firstTick, replay.warmupTicks);
    shade(replay.lastTick, this.#player.lastTick);
    const agent = kind.key !== 'change' && replay.agentNamed(this.#player.agent);
    drawBars(counts, agent ? 0.4 : 1);
    if (agent) drawBars(countEvents(replay, kind, agent), 1);
  }

  // The tick of the lane's event whose mark is nearest to `x`, or null if none is within reach.
  // A mark may stand for several ticks, of which the chosen agent's comes first.
  #eventNear({replay, kind, counts}, x, width) {
    const agent = replay.agentNamed(this.#player.agent);
    const own = agent ? countEvents(replay, kind, agent) : counts;
    const bars = Timeline.#barCount(width);
    const events = counts.flatMap((count, index) => {
      const tick = replay.firstTick + index;
      const distance = Math.abs((this.#barOf(tick, bars) + 0.5) * width / bars - x);
      return count > 0 && distance <= Timeline.#REACH ? [{tick, distance, own: own[index]}] : [];
    });
    return events.sort((a, b) => a.distance - b.distance || b.own - a.own)[0]?.tick ?? null;
  }

  // Also chooses an agent to whom it happened, so that the explanation is about the event.
  #showEvent({replay, kind}, tick) {
    const had = agent => agent && countEvents(replay, kind, agent)[tick - replay.firstTick] > 0;
    this.#player.seek(tick);
    if (kind.key === 'change' || had(replay.agentNamed(this.#player.agent))) return;
    const agent = replay.agents.find(had);
    if (agent) this.#player.choose(agent.name);
  }

  #scrubWith(lane) {
    const track = find('.track', lane.row);
    let pressedAt = null;  // Until the press becomes a drag.
    const seek = (event, snap) => {
      const {left, width} = track.getBoundingClientRect();
      const {firstTick, lastTick} = this.#player;
      const x = event.clientX - left;
      const tick = snap ? this.#eventNear(lane, x, width) : null;
      if (tick !== null) return this.#showEvent(lane, tick);
      this.#player.seek(firstTick + x / width * (lastTick - firstTick));
    };
    track.addEventListener('pointerdown', event => {
      track.setPointerCapture(event.pointerId);
      pressedAt = event.clientX;
      seek(event, true);
    });
    track.addEventListener('pointermove', event => {
      if (!track.hasPointerCapture(event.pointerId)) return;
      // A hand trembles in a click.
      if (pressedAt !== null && Math.abs(event.clientX - pressedAt) <= Timeline.#REACH) return;
      pressedAt = null;
      seek(event, false);
    });
  }
}

