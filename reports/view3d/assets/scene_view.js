// One model in 3D. A drag orbits, the wheel zooms, and a click asks about an item.
class SceneView {
  static HINT = 'Drag to orbit, with Shift or two fingers to pan. The wheel or a pinch zooms. ' +
      'Keys: W, A, S and D orbit, Q and E zoom.';
  #canvas;
  #controls;
  #items;
  #firstTick;
  #renderer;  // Made when it is first needed, and again if the browser takes it away.
  #scene;

  // `onPick` gets the item that was clicked, or undefined.
  constructor(canvas, items, controls, onPick, firstTick = 0) {
    this.#canvas = canvas;
    this.#controls = controls;
    this.#items = items;
    this.#firstTick = firstTick;
    canvas.tabIndex = 0;
    canvas.addEventListener('webglcontextlost', event => event.preventDefault());
    canvas.addEventListener('webglcontextrestored', () => {
      this.#renderer = undefined;
      controls.changed();
    });
    this.#listenToPointers(onPick);
    this.#listenToKeys();
  }

  // `extras` are items for this picture alone. The lower of `cut` and that of the controls counts.
  draw({profile, chosen, tick = this.#firstTick, cut = Infinity, extras = []}) {
    if (this.#renderer === undefined) {
      this.#renderer = Renderer.of(this.#canvas, this.#items, this.#firstTick);
      if (!this.#renderer)
        this.#canvas.before(element('p', 'note', 'The 3D view needs WebGL 2, which this browser has switched off.'));
    }
    this.#controls.aspect = this.#canvas.clientWidth / this.#canvas.clientHeight;
    const {camera, hidden} = this.#controls;
    this.#scene = {camera, hidden, profile, chosen, tick, extras, cut: Math.min(cut, this.#controls.cut)};
    const panel = getComputedStyle(this.#canvas).getPropertyValue('--panel');
    this.#renderer?.draw(this.#scene, panel.match(/\w\w/g).map(digits => parseInt(digits, 16) / 255));
  }

  // Where a point of the world is in the window.
  locate(point) {
    const {left, top, width, height} = this.#canvas.getBoundingClientRect();
    const at = this.#controls.camera.project(point, width, height);
    return at && {x: left + at.x, y: top + at.y};
  }

  // The item at a point of the window.
  itemAt({x, y}) {
    const {left, top} = this.#canvas.getBoundingClientRect();
    return this.#renderer?.pick(this.#scene, x - left, y - top);
  }

  #listenToPointers(onPick) {
    const canvas = this.#canvas;
    const pressed = new Map();  // By pointer: where it last was.
    let travel = 0;
    canvas.addEventListener('contextmenu', event => event.preventDefault());
    canvas.addEventListener('pointerdown', event => {
      if (pressed.size === 0) travel = 0;
      pressed.set(event.pointerId, {x: event.clientX, y: event.clientY});
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('lostpointercapture', event => pressed.delete(event.pointerId));
    canvas.addEventListener('pointermove', event => {
      const [last, at] = [pressed.get(event.pointerId), {x: event.clientX, y: event.clientY}];
      if (!last) return;
      const other = [...pressed.values()].find(it => it !== last);
      pressed.set(event.pointerId, at);
      travel += Math.hypot(at.x - last.x, at.y - last.y);
      this.#drag(last, at, other, event.shiftKey || event.buttons > 1);
    });
    canvas.addEventListener('click', event => {
      if (travel < 5) onPick(this.itemAt({x: event.clientX, y: event.clientY}));
    });
    canvas.addEventListener('wheel', event => {
      event.preventDefault();
      this.#controls.camera.zoom(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 500));
      this.#controls.changed();
    }, {passive: false});
  }

  // `other` is where a second finger is.
  #drag(last, at, other, pans) {
    const {camera} = this.#controls;
    const side = Math.min(this.#canvas.clientWidth, this.#canvas.clientHeight) * (other ? 2 : 1);
    const [x, y] = [(at.x - last.x) / side, (at.y - last.y) / side];
    const gap = point => Math.max(1, Math.hypot(point.x - other.x, point.y - other.y));
    if (other) camera.zoom(gap(at) / gap(last));
    if (other || pans) camera.pan(x, y);
    else camera.orbit(-3 * x, 3 * y);
    this.#controls.changed();
  }

  #listenToKeys() {
    const [turn, step] = [Math.PI / 24, 1.25];
    this.#canvas.addEventListener('keydown', event => {
      const {camera} = this.#controls;
      const action = {
        a: () => camera.orbit(-turn, 0), d: () => camera.orbit(turn, 0),
        w: () => camera.orbit(0, turn), s: () => camera.orbit(0, -turn),
        q: () => camera.zoom(1 / step), e: () => camera.zoom(step),
      }[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      action();
      this.#controls.changed();
    });
  }
}

// Sets an item's name and text in `node`, or else `otherwise`.
function describeItem(node, item, otherwise) {
  node.replaceChildren(...item ? [element('b', '', `${item.name}: `), item.text] : [otherwise]);
}
