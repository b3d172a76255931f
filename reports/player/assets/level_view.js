// One replay in 3D: its model, with the agents and their paths as they are on the tick.
class LevelView {
  #figure;
  #replay;
  #player;
  #controls;
  #ceilingNow;
  #chosen;

  // `ceilingNow` gives the height above which the map is cut away.
  constructor(figure, replay, player, controls, ceilingNow) {
    this.#figure = figure;
    this.#replay = replay;
    this.#player = player;
    this.#controls = controls;
    this.#ceilingNow = ceilingNow;
    const canvas = find('canvas', figure);
    canvas.setAttribute('aria-label', `The level with ${replay.strategy}, in 3D`);
    this.scene = new SceneView(canvas, replay.model.items, controls, item => this.#pick(item), replay.firstTick);
  }

  // The items of the agents and their paths on a tick.
  static itemsOf(replay, tick) {
    const index = replay.indexAt(tick);
    const {cellSize, origin} = replay.map;
    const inMetres = ({x, y, z}) => [origin.x + x * cellSize, origin.y + y * cellSize, z];
    const rgb = name => parseInt(colour[name].slice(1), 16);
    return replay.agents.flatMap(({name, height, track}) => {
      const frame = track.frames[index];
      if (!frame || frame.marks & Mark.gone) return [];
      const item = {profile: EVERY_PROFILE, agent: name, from: 0, until: Infinity, motion: [], triangles: [], lines: []};
      const stops = [frame, ...frame.path.slice(frame.passed)].map(stop => plus(inMetres(stop), [0, 0, 0.08]));
      return [{...item, layer: Layer.agents, colour: rgb('path'),
               ...LevelView.#capsule(inMetres(frame), frame.radius * cellSize, height)},
              {...item, layer: Layer.paths, colour: rgb(frame.hazard ? 'missed' : 'path'),
               vertices: stops.flat(), lines: stops.slice(1).flatMap((_, i) => [i, i + 1])}];
    });
  }

  draw() {
    const {view, tick: wanted, agent: name} = this.#player;
    this.#figure.hidden = view !== '3d';
    if (this.#figure.hidden) return;
    const tick = Math.min(wanted, Math.max(this.#replay.lastTick, this.#replay.firstTick));
    const extras = LevelView.itemsOf(this.#replay, tick);
    for (const item of extras) {
      if (item.agent === name && item.layer === Layer.agents) item.colour = parseInt(colour.ink.slice(1), 16);
    }
    if (!(this.#chosen?.from <= tick && tick < this.#chosen.until)) this.#chosen = undefined;
    const {profile = 0} = this.#replay.agentNamed(name) ?? this.#replay.agents[0] ?? {};
    const head = 0.6;  // The map's cut would pass through the agents on that floor.
    this.scene.draw({tick, profile, extras, chosen: this.#chosen, cut: this.#ceilingNow() + head});
    describeItem(find('.picked', this.#figure), this.#chosen, this.#caption(tick, profile));
  }

  #caption(tick, profile) {
    const {surveyTicks, map, model} = this.#replay;
    const surveyed = surveyTicks.findLast(it => it <= tick);
    if (surveyed === undefined) return 'The map is too large for this page to show its regions. \'foothold inspect\' does.';
    const stale = map.changes.some(change => surveyed < change.tick && change.tick <= tick);
    return `For the profile ${model.profiles[profile] ?? 'default'}. ` +
        (stale ? `Floors and refusals are as of tick ${surveyed}. ` : '') + 'Click anything to see what it is.';
  }

  #pick(item) {
    this.#chosen = item?.agent === undefined ? item : undefined;
    if (item?.agent !== undefined) this.#player.choose(item.agent);
    else this.#controls.changed();
  }

  static #capsule([x, y, z], radius, height) {
    const sides = 12;
    const rings = [-3, -2, -1, 0, 0, 1, 2, 3].map((step, ring) => ({
      out: radius * Math.cos(step * Math.PI / 6),
      up: (ring < 4 ? radius : height - radius) + radius * Math.sin(step * Math.PI / 6),
    }));
    const [vertices, triangles] = [[], []];
    rings.forEach(({out, up}, ring) => {
      for (let side = 0; side < sides; ++side) {
        const angle = 2 * Math.PI * side / sides;
        const [here, next] = [side, (side + 1) % sides].map(it => ring * sides + it);
        vertices.push(x + out * Math.cos(angle), y + out * Math.sin(angle), z + up);
        if (ring > 0) triangles.push(here - sides, next - sides, next, here - sides, next, here);
      }
    });
    return {vertices, triangles};
  }
}
