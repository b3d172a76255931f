// What the 3D views of one page share: the camera, the cut and the layers, and their controls.
class SceneControls {
  static #LAYERS = ['Level', 'Floors by region', 'Links', 'Anchor graphs', 'Refused', 'Other refused',
                    'Paths', 'Agents'];
  #camera;
  hidden;
  aspect = 1.5;  // Of the views.
  #bounds;
  #slider = Object.assign(element('input', 'cut'), {type: 'range', step: 0.1});
  #height = element('output');
  #boxes = new Map();  // By layer.
  #onChange;

  // Offers the layers that `items` have, with those of `hidden` switched off. `onChange` draws the
  // views again.
  constructor(parent, items, hidden, onChange) {
    this.hidden = new Set(hidden);
    this.#onChange = onChange;
    this.#bounds = boundsOf(items) ?? {min: [0, 0, 0], max: [1, 1, 1]};
    const layers = parent.appendChild(element('div', 'row layers'));
    SceneControls.#LAYERS.forEach((name, layer) => {
      const sample = items.find(item => item.layer === layer);
      if (sample) this.#addLayer(layers, name, sample);
    });

    const row = parent.appendChild(element('div', 'row'));
    const top = Math.ceil(this.#bounds.max[2] + 0.1);
    Object.assign(this.#slider, {min: Math.floor(this.#bounds.min[2]), max: top}).value = top;
    this.#slider.addEventListener('input', () => this.changed());
    row.appendChild(element('label', '', 'Cut ')).append(this.#slider, ' ', this.#height);
    this.#addButton(row, 'whole', 'Whole level', () => this.#camera = undefined);
    this.#addButton(row, 'above', 'From above',
                    () => Object.assign(this.camera, {yaw: -Math.PI / 2, pitch: Math.PI / 2}));
    this.#showCut();
  }

  get camera() { return this.#camera ??= new Camera(this.#bounds, this.aspect); }

  // Everything above this height is left out.
  get cut() { return this.#slider.value === this.#slider.max ? Infinity : this.#slider.valueAsNumber; }

  show(layer) {
    this.hidden.delete(layer);
    this.#boxes.get(layer).checked = true;
  }

  changed() {
    this.#showCut();
    this.#onChange();
  }

  #showCut() { setText(this.#height, this.cut === Infinity ? 'none' : `above ${this.cut.toFixed(1)} m`); }

  #addLayer(parent, name, {layer, colour: rgb}) {
    const box = Object.assign(element('input'), {type: 'checkbox', checked: !this.hidden.has(layer), name});
    box.addEventListener('change', () => {
      this.hidden[box.checked ? 'delete' : 'add'](layer);
      this.changed();
    });
    this.#boxes.set(layer, box);
    const key = element('i', layer <= Layer.floors || layer === Layer.agents ? 'area' : 'line');
    key.style.background = `#${rgb.toString(16).padStart(6, '0')}`;
    parent.appendChild(element('label')).append(box, key, name);
  }

  #addButton(parent, className, text, act) {
    parent.appendChild(element('button', `words ${className}`, text)).addEventListener('click', () => {
      act();
      this.changed();
    });
  }
}
