const Mark = {detected: 1, missed: 2, falseAlarm: 4, dependsOnWholeMap: 8, gone: 16};

// The frames of a reports::AgentTrack.
class AgentTrack {
  frames = [];
  #areas = [];  // Each with the frames during which it is in the region.

  constructor(reader) {
    const place = () => ({x: reader.hundredths(), y: reader.hundredths(), z: reader.hundredths()});
    const present = new Map();
    let body = [0, 0, 0, 0];
    let area = [0, 0, 0, 0];
    let path = [];
    let passed = 0;
    while (!reader.done) {
      const marks = reader.number();
      body = body.map(last => last + reader.number());
      const hazard = reader.optional(place);
      const stops = reader.number();
      passed = stops < 0 ? 0 : passed + stops;
      if (stops < 0) path = Array.from({length: -stops}, () => ({...place(), walked: reader.flag()}));
      for (let toggled = reader.number(); toggled > 0; --toggled) {
        area = area.map(last => last + reader.number());
        this.#toggle(area, present);
      }
      const [x, y, z, radius] = body.map(hundredths => hundredths / 100);
      this.frames.push({x, y, z, radius, marks, hazard, path, passed});
    }
  }

  // Each is [column, row, columns, rows].
  regionAt(index) {
    return this.#areas.filter(it => it.from <= index && index < it.until).map(it => it.area);
  }

  #toggle(area, present) {
    const key = area.join();
    if (present.has(key)) {
      present.get(key).until = this.frames.length;
      present.delete(key);
    } else {
      present.set(key, {area, from: this.frames.length, until: Infinity});
      this.#areas.push(present.get(key));
    }
  }
}

