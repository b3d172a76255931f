// The page of `foothold inspect`: the 3D view, and lists of what it shows.
class LevelPage {
  static #LISTS = [['Refused', Layer.refused], ['Agents', Layer.agents], ['Regions', Layer.floors],
                   ['Anchor graphs', Layer.anchors], ['Links', Layer.links], ['Other refused', Layer.otherRefused]];
  static #MOST_LISTED = 100;
  #model;
  #limits;
  #chosen;
  #buttons = new Map();  // By item.

  constructor(model, limits) {
    this.#model = model;
    this.#limits = limits;
    const count = layer => model.items.filter(item => item.layer === layer).length / model.profiles.length;
    const clutter = [[Layer.otherRefused, 100], [Layer.paths, 12]].filter(([layer, most]) => count(layer) > most);
    this.controls = new SceneControls(find('#controls'), model.items, clutter.map(([layer]) => layer),
                                      () => this.draw());
    this.view = new SceneView(find('#scene'), model.items, this.controls, item => this.#choose(item));
    for (const name of model.profiles) find('#profile').add(new Option(name));
    for (const [, layer] of LevelPage.#LISTS) {
      const list = find('#lists').appendChild(element('details'));
      list.open = layer === Layer.refused || (layer !== Layer.links && count(layer) <= 12);
    }
    find('#profile').addEventListener('change', () => {
      this.#fillLists();
      this.#choose(undefined);
    });
    find('#filter').addEventListener('input', () => this.#fillLists());
    setText(find('#hint'), SceneView.HINT);
    this.#fillLists();
  }

  draw() {
    this.view.draw({profile: this.#profile, chosen: this.#chosen});
    setText(find('#limits'), this.#limits[this.#profile]);
    describeItem(find('#picked'), this.#chosen, 'Click a cross to see why it is refused, or anything else to see what it is.');
  }

  get #profile() { return find('#profile').selectedIndex; }

  #choose(item) {
    this.#buttons.get(this.#chosen)?.setAttribute('aria-pressed', false);
    this.#buttons.get(item)?.setAttribute('aria-pressed', true);
    this.#chosen = item;
    this.draw();
  }

  // Frames the item. A refusal is seen from the side on which the climber stands.
  #goTo(item) {
    const {camera} = this.controls;
    const [x, y, , toX, toY] = item.vertices;
    if (item.lines.length > 0 && Math.hypot(x - toX, y - toY) > 0.01 && item.layer !== Layer.anchors)
      Object.assign(camera, {yaw: Math.atan2(y - toY, x - toX) + 0.5, pitch: 0.5});
    camera.frame(boundsOf([item]), this.controls.aspect, 12);
    this.controls.show(item.layer);
    this.#choose(item);
    find('#scene').scrollIntoView({block: 'nearest'});
  }

  #fillLists() {
    const wanted = find('#filter').value.toLowerCase();
    this.#buttons.clear();
    LevelPage.#LISTS.forEach(([title, layer], index) => {
      const items = this.#model.items.filter(
          item => item.layer === layer && [EVERY_PROFILE, this.#profile].includes(item.profile) &&
              `${item.name}: ${item.text}`.toLowerCase().includes(wanted));
      const list = document.querySelectorAll('#lists details')[index];
      const left = items.length - LevelPage.#MOST_LISTED;
      list.hidden = items.length === 0;
      list.replaceChildren(element('summary', '', `${title} (${items.length})`),
                           ...items.slice(0, LevelPage.#MOST_LISTED).map(item => this.#buttonFor(item)),
                           ...left > 0 ? [element('p', 'faint', `And ${left} more. The filter finds them.`)] : []);
    });
  }

  #buttonFor(item) {
    const button = element('button');
    describeItem(button, item);
    button.setAttribute('aria-pressed', item === this.#chosen);
    button.addEventListener('click', () => this.#goTo(item));
    this.#buttons.set(item, button);
    return button;
  }
}

async function start() {
  const reader = await VarintReader.inflate(find('#level').textContent);
  const model = readModel(reader);
  const page = new LevelPage(model, model.profiles.map(() => reader.text()));
  find('#unready').remove();
  find('main').hidden = false;
  addEventListener('resize', () => page.draw());
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => page.draw());
  page.draw();
  return page;
}

// Gives the page, once it is drawn.
const ready = start();
