// One replay from above. A click chooses an agent, and a drag moves a zoomed map.
class MapView {
  #canvas;
  #replay;
  #player;
  #ground;
  #beliefs;
  #ceiling = Infinity;
  #scale = 1;             // Pixels a cell.
  #corner = {x: 0, y: 0}; // Where the map's top left is on the canvas.

  constructor(canvas, replay, player) {
    this.#canvas = canvas;
    this.#replay = replay;
    this.#player = player;
    this.#ground = new Ground(replay.map);
    this.#beliefs = new Beliefs(replay.map);
    canvas.style.aspectRatio = clamp(replay.map.columns / replay.map.rows, 0.75, 5);
    canvas.setAttribute('aria-label', `The map with ${replay.strategy}, from above`);
    this.#listenToPointer();
  }

  // The height above which floors are cut away. Unless the reader has chosen one, it uncovers the
  // chosen agent, or else the highest.
  ceilingNow() {
    const {tick, ceiling, agent: name} = this.#player;
    this.#ground.goTo(tick);
    if (ceiling !== null) return ceiling;
    const frames = this.#replay.agents.filter(agent => (name ?? agent.name) === agent.name)
        .map(agent => agent.track.frames[this.#replay.indexAt(tick)])
        .filter(frame => frame && !(frame.marks & Mark.gone));
    const highest = Math.max(...frames.map(frame => frame.z));
    const covered = frames.some(frame => frame.z > highest - 1 && this.#ground.covers(frame, Infinity));
    // In steps, so that a stair does not repaint the map on every tick.
    return covered ? Math.round(highest * 4) / 4 + STOREY_HEADROOM : Infinity;
  }

  draw() {
    const {view, zoom} = this.#player;
    this.#canvas.hidden = view !== 'map';
    if (this.#canvas.hidden) return;
    this.#ground.cutAt(this.#ceiling = this.ceilingNow());
    const {pen, width, height} = penFor(this.#canvas);
    const index = this.#replay.indexAt(this.#player.tick);
    const agents = this.#agentsShown();
    const chosen = agents.find(agent => agent.name === this.#player.agent);
    this.#canvas.classList.toggle('zoomed', zoom > 1);
    this.#frame(width, height, chosen?.track.frames[index]);
    this.#drawGround(pen, agents, chosen, index);
    drawScale(pen, this.#scale / this.#replay.map.cellSize, {x: 10, y: height - 9});
    for (const agent of agents) {
      pen.globalAlpha = agent === chosen ? 1 : chosen ? 0.3 : 0.75;
      this.#drawPath(pen, agent.track.frames[index], agent === chosen);
    }
    pen.globalAlpha = 1;
    for (const agent of agents) this.#drawBody(pen, agent.track.frames[index]);
    for (const agent of agents) this.#drawMarks(pen, agent, index);
    if (chosen) this.#drawName(pen, chosen.name, chosen.track.frames[index], width);
  }

  // Marks and changes stay in view for this many ticks.
  get #linger() { return Math.ceil(this.#replay.tickRate / 3); }

  #agentsShown() {
    const index = this.#replay.indexAt(this.#player.tick);
    return this.#replay.agents.filter(agent => {
      const frame = agent.track.frames[index];
      return frame && !(frame.marks & Mark.gone) && frame.z <= this.#ceiling;
    });
  }

  #frame(width, height, followed) {
    const {columns, rows, yUp} = this.#replay.map;
    this.#scale = Math.min(width / columns, height / rows) * this.#player.zoom;
    const centre = this.#player.centre ?? (followed ?
        {x: followed.x / columns, y: yUp ? 1 - followed.y / rows : followed.y / rows} :
        {x: 0.5, y: 0.5});
    const place = (room, size, share) =>
        size <= room ? (room - size) / 2 : clamp(room / 2 - share * size, room - size, 0);
    this.#corner = {x: place(width, columns * this.#scale, centre.x),
                    y: place(height, rows * this.#scale, centre.y)};
  }

  #onCanvas({x, y}) {
    const {rows, yUp} = this.#replay.map;
    return {x: this.#corner.x + x * this.#scale,
            y: this.#corner.y + (yUp ? rows - y : y) * this.#scale};
  }

  #drawGround(pen, agents, chosen, index) {
    const {columns, rows, yUp, blockSide} = this.#replay.map;
    const {image} = this.#ground;
    const origin = this.#onCanvas({x: 0, y: 0});
    const fillAreas = (style, areas) => paint(pen, style, () => areas.forEach(it => pen.rect(...it)));
    const regionOf = ({track}) => track.frames[index].marks & Mark.dependsOnWholeMap ?
        [[0, 0, columns, rows]] : track.regionAt(index);
    pen.save();
    pen.transform(this.#scale, 0, 0, yUp ? -this.#scale : this.#scale, origin.x, origin.y);
    pen.imageSmoothingEnabled = this.#scale * blockSide * devicePixelRatio < 1;
    pen.drawImage(image, 0, 0, image.width * blockSide, image.height * blockSide);
    const {regions, tick} = this.#player;
    if (regions === 'all')
      fillAreas({...styles.region(), ...(chosen && {alpha: 0.07})}, agents.flatMap(regionOf));
    if (regions !== 'none' && chosen) fillAreas({...styles.region(), alpha: 0.24}, regionOf(chosen));
    fillAreas({...styles.change(), width: clamp(this.#scale / 8, 0.5, 1.5) / this.#scale},
              this.#ground.changedSince(Math.min(tick, this.#replay.lastTick) - this.#linger));
    this.#beliefs.goTo(tick);
    const width = clamp(this.#scale / 6, 1, 2) / this.#scale;
    drawUnaware(pen, this.#beliefs.areasOf(Belief.unaware), width);
    drawMistaken(pen, this.#beliefs.areasOf(Belief.mistaken), width);
    pen.restore();
  }

  #drawPath(pen, frame, bold) {
    const stops = [frame, ...frame.path.slice(frame.passed)];
    if (stops.length === 1) return;
    const points = stops.map(stop => this.#onCanvas(stop));
    const traceLegs = walked => () => stops.forEach((stop, i) => {
      const shown = i > 0 && Math.min(stop.z, stops[i - 1].z) <= this.#ceiling;
      pen[shown && stop.walked === walked ? 'lineTo' : 'moveTo'](points[i].x, points[i].y);
    });
    const style = frame.hazard ? styles.invalidPath() : styles.path();
    paint(pen, {...style, width: style.width + (bold ? 1 : 0)}, traceLegs(true));
    paint(pen, {...styles.link(), stroke: style.stroke}, traceLegs(false));
    if (stops.at(-1).z <= this.#ceiling) symbols.goal(pen, points.at(-1));
    if (frame.hazard) symbols.hazard(pen, this.#onCanvas(frame.hazard));
  }

  #radiusOf(frame) { return Math.max(3, frame.radius * this.#scale); }

  #drawBody(pen, frame) {
    const symbol = this.#ground.covers(frame) ? symbols.coveredAgent : symbols.agent;
    symbol(pen, this.#onCanvas(frame), this.#radiusOf(frame));
  }

  // Each kind has its own place beside the agent, and fades.
  #drawMarks(pen, {track}, index) {
    const at = this.#onCanvas(track.frames[index]);
    const offset = this.#radiusOf(track.frames[index]) * 0.7 + 6;
    const recent = track.frames.slice(Math.max(0, index - this.#linger), index + 1).reverse();
    for (const [key, x, y] of [['falseAlarm', -1, -1], ['detected', 1, -1], ['missed', 1, 1]]) {
      const age = recent.findIndex(frame => frame.marks & Mark[key]);
      if (age < 0) continue;
      pen.globalAlpha = 1 - 0.6 * age / this.#linger;
      symbols[key](pen, {x: at.x + x * offset, y: at.y + y * offset});
    }
    pen.globalAlpha = 1;
  }

  #drawName(pen, name, frame, width) {
    const at = this.#onCanvas(frame);
    const radius = this.#radiusOf(frame) + 3;
    const half = pen.measureText(name).width / 2 + 2;
    drawDisc(pen, at, radius, {stroke: colour.ink, width: 2});
    if (this.#player.agentNames.length === 1 || at.x < 0 || at.x > width) return;
    const above = at.y - radius - 14;
    label(pen, name, {x: clamp(at.x, half, width - half), y: above > 8 ? above : at.y + radius + 14});
  }

  #agentAt(x, y) {
    const index = this.#replay.indexAt(this.#player.tick);
    let nearest = {name: null, gap: 14};
    for (const {name, track} of this.#agentsShown()) {
      const at = this.#onCanvas(track.frames[index]);
      const gap = Math.hypot(at.x - x, at.y - y) - this.#radiusOf(track.frames[index]);
      if (gap < nearest.gap) nearest = {name, gap};
    }
    return nearest.name;
  }

  #listenToPointer() {
    const canvas = this.#canvas;
    let press = null;
    canvas.addEventListener('pointerdown', event => {
      press = {x: event.clientX, y: event.clientY, corner: this.#corner, dragged: false};
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', event => {
      canvas.classList.toggle('pointing', this.#agentAt(event.offsetX, event.offsetY) !== null);
      if (!press || !event.buttons || this.#player.zoom === 1) return;
      const [x, y] = [event.clientX - press.x, event.clientY - press.y];
      press.dragged ||= Math.hypot(x, y) > 4;
      if (!press.dragged) return;
      const {columns, rows} = this.#replay.map;
      this.#player.set({centre: {
        x: (canvas.clientWidth / 2 - press.corner.x - x) / (columns * this.#scale),
        y: (canvas.clientHeight / 2 - press.corner.y - y) / (rows * this.#scale),
      }});
    });
    canvas.addEventListener('click', event => {
      if (!press?.dragged) this.#player.choose(this.#agentAt(event.offsetX, event.offsetY));
      press = null;
    });
  }
}

