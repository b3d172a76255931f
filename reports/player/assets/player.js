// What is being shown. Views listen to it, and controls change it.
class Player {
  agent = null;  // The chosen one's name.
  playing = false;
  speed = 1;
  regions = 'all';
  view = 'map';  // Or '3d'.
  ceiling = null;  // Floors above this height are cut away. Null uncovers the agents.
  zoom = 1;
  centre = null;  // Of the view, in shares of the map. Null follows the chosen agent.
  sides = [];
  #listeners = [];
  #clock = 0;  // The tick, with its fraction.
  #animation = 0;

  constructor(replays) {
    this.replays = replays;
    this.firstTick = replays[0].firstTick;
    this.lastTick = Math.max(this.firstTick, ...replays.map(replay => replay.lastTick));
    this.tickRate = replays[0].tickRate;
    this.tick = this.firstTick;
    this.agentNames = [...new Set(replays.flatMap(replay => replay.agents.map(agent => agent.name)))];
    if (replays.some(replay => replay.needs3d)) this.view = '3d';
    if (this.agentNames.length === 1) this.agent = this.agentNames[0];
  }

  listen(listener) { this.#listeners.push(listener); }

  set(changes) {
    Object.assign(this, changes);
    for (const listener of this.#listeners) listener();
  }

  // Pauses, too.
  seek(tick) {
    this.set({tick: clamp(Math.round(tick), this.firstTick, this.lastTick), playing: false});
  }

  choose(name) { this.set({agent: this.agentNames.includes(name) ? name : null, centre: null}); }

  togglePlay() {
    cancelAnimationFrame(this.#animation);
    if (this.playing) return this.set({playing: false});
    this.#clock = this.tick === this.lastTick ? this.firstTick : this.tick;
    this.set({playing: true, tick: this.#clock});
    this.#animation = requestAnimationFrame(now => this.#advance(now, now));
  }

  #advance(before, now) {
    if (!this.playing) return;
    const longestFrame = 0.25;  // A hidden tab gets no frames, and should not skip ahead.
    this.#clock += Math.min((now - before) / 1000, longestFrame) * this.tickRate * this.speed;
    const tick = Math.min(Math.floor(this.#clock), this.lastTick);
    if (tick !== this.tick || tick === this.lastTick) this.set({tick, playing: tick < this.lastTick});
    this.#animation = requestAnimationFrame(next => this.#advance(now, next));
  }
}

