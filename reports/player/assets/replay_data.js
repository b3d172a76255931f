// Reads what player_page.cc wrote. reports/player/replay_data.h says what it all means.
const readPoint = reader => ({x: reader.thousandths(), y: reader.thousandths()});

const readMap = reader => ({
  columns: reader.number(), rows: reader.number(), cellSize: Number(reader.text()), origin: readPoint(reader),
  yUp: reader.flag(), blockSide: reader.number(),
  looks: reader.list(() => ({wall: reader.flag(), costly: reader.flag(),
                           obstacle: reader.optional(() => ({base: reader.hundredths(), top: reader.hundredths()})),
                           floors: reader.list(() => reader.hundredths())})),
  blocks: reader.list(() => reader.number()),
  changes: reader.list(() => ({tick: reader.number(), block: reader.number(), look: reader.number()})),
  beliefs: reader.list(() => ({tick: reader.number(), block: reader.number(), belief: reader.number()})),
});

const readProbe = reader => ({
  tick: reader.number(), chosen: reader.text(), refusal: reader.text(),
  queries: reader.list(() => ({from: readPoint(reader), to: readPoint(reader), radius: reader.thousandths(),
                             height: reader.thousandths(), hit: reader.optional(readPoint)})),
  candidates: reader.list(() => ({end: readPoint(reader), action: reader.text(), cost: reader.text(),
                                refusal: reader.text()})),
  verdicts: reader.list(() => ({action: reader.text(), verdict: reader.text()})),
});

const readClimb = reader => ({
  firstTick: reader.number(),
  frames: reader.list(() => ({actual: readPoint(reader), planned: reader.optional(readPoint),
                            offPlan: reader.thousandths(), radius: reader.thousandths(),
                            height: reader.thousandths(), action: reader.text(), phase: reader.text()})),
  probes: reader.list(readProbe),
  crossSections: reader.list(() => ({
    tick: reader.number(),
    slabs: reader.list(() => ({min: readPoint(reader), max: readPoint(reader), inPlane: reader.flag()})),
  })),
});

class ReplayData {
  constructor(reader, firstTick) {
    this.firstTick = firstTick;
    this.scenario = reader.text();
    this.strategy = reader.text();
    this.flagsWhen = reader.text();
    this.seed = reader.text();
    this.tickRate = reader.thousandths();
    this.warmupTicks = reader.number();
    this.ending = reader.number();
    this.scores = reader.list(
        () => ({detected: reader.number(), missed: reader.number(), falseAlarm: reader.number()}));
    const patterns = TextTrack.readPatterns(reader.nested());
    this.agents = reader.list(() => ({name: reader.text(), profile: reader.number(), height: reader.thousandths(),
                                    track: new AgentTrack(reader.nested()),
                                    explanations: new TextTrack(reader.nested(), patterns),
                                    climbs: reader.list(readClimb)}));
    this.map = readMap(reader);
    this.model = readModel(reader);
    this.needs3d = reader.flag();
    this.surveyTicks = reader.list(() => reader.number());
    this.lastTick = firstTick + this.scores.length - 1;
  }

  // A replay that is over stays at its last frame. One without frames gives -1.
  indexAt(tick) { return Math.min(tick, this.lastTick) - this.firstTick; }
  agentNamed(name) { return this.agents.find(agent => agent.name === name); }
  anyFrame(test) { return this.agents.some(agent => agent.track.frames.some(test)); }
  get hasPaths() { return this.anyFrame(frame => frame.path.length > 0); }
  get hasClimbs() { return this.agents.some(agent => agent.climbs.length > 0); }
}

function readReplays(reader) {
  const firstTick = reader.number();
  return reader.list(() => new ReplayData(reader, firstTick));
}

