// In metres. What is lower than this above a floor belongs to its storey.
const STOREY_HEADROOM = 1.5;

const Belief = {right: 0, unaware: 1, mistaken: 2};

// Where the agents' map differs from the true one, which is kept up with the tick.
class Beliefs {
  #map;
  #wrong = new Map();  // By block.
  #undo = [];          // For each change that has been made: the belief before it.

  constructor(map) { this.#map = map; }

  goTo(tick) {
    const {beliefs} = this.#map;
    while (beliefs[this.#undo.length]?.tick <= tick) {
      const {block, belief} = beliefs[this.#undo.length];
      this.#undo.push(this.#wrong.get(block) ?? Belief.right);
      this.#set(block, belief);
    }
    while (beliefs[this.#undo.length - 1]?.tick > tick)
      this.#set(beliefs[this.#undo.length - 1].block, this.#undo.pop());
  }

  // In cells.
  areasOf(belief) {
    const {columns, blockSide: side} = this.#map;
    const across = Math.ceil(columns / side);
    return [...this.#wrong].filter(([, it]) => it === belief)
        .map(([block]) => [block % across * side, Math.floor(block / across) * side, side, side]);
  }

  #set(block, belief) {
    if (belief === Belief.right) this.#wrong.delete(block);
    else this.#wrong.set(block, belief);
  }
}

// A replay's map as an image with a pixel for each block, which is kept up with the tick.
class Ground {
  image = element('canvas');
  #map;
  #blocks;
  #undo = [];  // For each change that has been made: the look before it.
  #ceiling = Infinity;
  #colours = [];  // By look.
  #tinted = '';   // What they were chosen for.

  constructor(map) {
    this.#map = map;
    this.#blocks = Int32Array.from(map.blocks);
    this.image.width = Math.ceil(map.columns / map.blockSide);
    this.image.height = Math.ceil(map.rows / map.blockSide);
    this.pen = this.image.getContext('2d');
  }

  // Leaves out the floors above `ceiling`.
  cutAt(ceiling) {
    this.#ceiling = ceiling;
    if (this.#tinted !== colour.floor + ceiling) this.#repaint();
  }

  goTo(tick) {
    const {changes} = this.#map;
    while (changes[this.#undo.length]?.tick <= tick) {
      const {block, look} = changes[this.#undo.length];
      this.#undo.push(this.#blocks[block]);
      this.#set(block, look);
    }
    while (changes[this.#undo.length - 1]?.tick > tick)
      this.#set(changes[this.#undo.length - 1].block, this.#undo.pop());
  }

  // The areas that changed from `since` to the tick that is shown.
  changedSince(since) {
    const {changes, blockSide: side} = this.#map;
    const areas = [];
    for (let i = this.#undo.length - 1; changes[i]?.tick >= since; --i) {
      const [column, row] = this.#placeOf(changes[i].block);
      areas.push([column * side, row * side, side, side]);
    }
    return areas;
  }

  // Whether a floor at or below `ceiling` lies over a place.
  covers({x, y, z}, ceiling = this.#ceiling) {
    const [column, row] = [x, y].map(cells => Math.floor(cells / this.#map.blockSide));
    const look = this.#map.looks[this.#blocks[row * this.image.width + column]];
    return look?.floors.length > 1 && look.floors[0] <= z + 1 &&
        look.floors.some(floor => z + 1 < floor && floor <= ceiling);
  }

  #floorOf(look) { return look.floors.findLast(floor => floor <= this.#ceiling); }
  #placeOf(block) { return [block % this.image.width, Math.floor(block / this.image.width)]; }

  #set(block, look) {
    this.#blocks[block] = look;
    if (!this.#colours[look]) return;
    this.pen.fillStyle = `rgb(${this.#colours[look]})`;
    this.pen.fillRect(...this.#placeOf(block), 1, 1);
  }

  #repaint() {
    const {looks} = this.#map;
    const lowest = lowestFloorOf(this.#map);
    const highest = looks.reduce((most, look) => Math.max(most, ...look.floors), lowest + 2);
    this.#colours = looks.map(look => this.#colourOf(look, lowest, highest));
    this.#tinted = colour.floor + this.#ceiling;
    const pixels = this.pen.createImageData(this.image.width, this.image.height);
    pixels.data.fill(255);
    this.#blocks.forEach((look, block) => pixels.data.set(this.#colours[look], 4 * block));
    this.pen.putImageData(pixels, 0, 0);
  }

  #colourOf(look, lowest, highest) {
    const channels = name => colour[name].match(/\w\w/g).map(digits => parseInt(digits, 16));
    const floor = this.#floorOf(look);
    if (look.floors.length === 0) return channels('void');
    // An obstacle shows if it stands in the storey, even if its top is cut away.
    if (!look.wall && look.obstacle && look.obstacle.base <= this.#ceiling && !(floor > look.obstacle.top))
      return channels('obstacle');
    if (look.wall || floor === undefined) return channels('wall');
    const share = floor > lowest ? 0.15 + 0.85 * (floor - lowest) / (highest - lowest) : 0;
    const high = channels('raised');
    return channels(look.costly ? 'costly' : 'floor')
        .map((low, i) => Math.round(low + (high[i] - low) * share));
  }
}

const lowestFloorOf = map => map.looks.reduce((least, look) => Math.min(least, ...look.floors), Infinity);

// The heights of the floors that cover a fair part of a map, if it has any above another.
function storeysOf(map) {
  if (!map.looks.some(look => look.floors.length > 1)) return [];
  const areas = new Map();
  for (const block of map.blocks) {
    if (map.looks[block].wall) continue;
    for (const floor of map.looks[block].floors) areas.set(floor, (areas.get(floor) ?? 0) + 1);
  }
  return [...areas.keys()].filter(floor => areas.get(floor) >= map.blocks.length / 50);
}

