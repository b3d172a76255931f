// Reads what player_page.cc wrote. reports/player/film.h says what it all means.
const readPoint = tape => ({x: tape.thousandths(), y: tape.thousandths()});

const readMap = tape => ({
  columns: tape.number(), rows: tape.number(), cellSize: Number(tape.text()), yUp: tape.flag(),
  blockSide: tape.number(),
  looks: tape.list(() => ({wall: tape.flag(), costly: tape.flag(), obstacle: tape.flag(),
                           floors: tape.list(() => tape.hundredths())})),
  blocks: tape.list(() => tape.number()),
  changes: tape.list(() => ({tick: tape.number(), block: tape.number(), look: tape.number()})),
});

const readProbe = tape => ({
  tick: tape.number(), chosen: tape.text(), refusal: tape.text(),
  queries: tape.list(() => ({from: readPoint(tape), to: readPoint(tape), radius: tape.thousandths(),
                             height: tape.thousandths(), hit: tape.optional(readPoint)})),
  candidates: tape.list(() => ({end: readPoint(tape), action: tape.text(), cost: tape.text(),
                                refusal: tape.text()})),
});

const readClimb = tape => ({
  firstTick: tape.number(),
  frames: tape.list(() => ({actual: readPoint(tape), planned: tape.optional(readPoint),
                            offPlan: tape.thousandths(), radius: tape.thousandths(),
                            height: tape.thousandths(), action: tape.text(), phase: tape.text()})),
  probes: tape.list(readProbe),
  sceneries: tape.list(() => ({
    tick: tape.number(),
    slabs: tape.list(() => ({min: readPoint(tape), max: readPoint(tape), inPlane: tape.flag()})),
  })),
});

class Film {
  constructor(tape, firstTick) {
    this.firstTick = firstTick;
    this.scenario = tape.text();
    this.strategy = tape.text();
    this.flagsWhen = tape.text();
    this.seed = tape.text();
    this.tickRate = tape.thousandths();
    this.warmupTicks = tape.number();
    this.ending = tape.number();
    this.scores = tape.list(
        () => ({detected: tape.number(), missed: tape.number(), falseAlarm: tape.number()}));
    const patterns = TextTrack.readPatterns(tape.tape());
    this.agents = tape.list(() => ({name: tape.text(), track: new AgentTrack(tape.tape()),
                                    explanations: new TextTrack(tape.tape(), patterns),
                                    climbs: tape.list(readClimb)}));
    this.map = readMap(tape);
    this.lastTick = firstTick + this.scores.length - 1;
  }

  // A film that is over stays at its last frame. One without frames gives -1.
  indexAt(tick) { return Math.min(tick, this.lastTick) - this.firstTick; }
  agentNamed(name) { return this.agents.find(agent => agent.name === name); }
  anyFrame(test) { return this.agents.some(agent => agent.track.frames.some(test)); }
  get hasPaths() { return this.anyFrame(frame => frame.path.length > 0); }
  get hasClimbs() { return this.agents.some(agent => agent.climbs.length > 0); }
}

function readFilms(tape) {
  const firstTick = tape.number();
  return tape.list(() => new Film(tape, firstTick));
}

