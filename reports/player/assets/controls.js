// The buttons, lists and keys, and the fragment of the page's address.
class Controls {
  #player;
  #kinds;
  #linkTimer = 0;
  #typing = false;  // From when the tick's box is entered or edited until its number is taken.

  constructor(player, kinds) {
    this.#player = player;
    this.#kinds = kinds;
    this.#fillLists();
    this.#listenToInputs();
    addEventListener('keydown', event => this.#press(event));
    // Some browsers would press the focused button as Space comes up.
    addEventListener('keyup', event => event.key === ' ' && event.preventDefault());
    addEventListener('hashchange', () => this.#followLink());
    this.#followLink();
  }

  draw() {
    const {tick, tickRate, playing, agent, agentNames, view} = this.#player;
    find('#view').value = view;
    for (const it of ['#scene-controls', '#scene-hint']) find(it).hidden = view !== '3d';
    for (const it of [find('#legend'), find('#regions').parentElement, find('#zoom').parentElement])
      it.hidden = view === '3d';
    find('#scrubber').value = tick;
    find('#tick').value = tick;
    find('#agent').selectedIndex = agentNames.indexOf(agent) + 1;
    find('#play').classList.toggle('playing', playing);
    find('#play').setAttribute('aria-label', playing ? 'Pause' : 'Play');
    setText(find('#seconds'), `${(tick / tickRate).toFixed(2)} s`);
    const fragment = `#${new URLSearchParams(agent === null ? {tick} : {tick, agent})}`;
    find('#link').href = fragment;
    // Browsers refuse to change the address many times a second.
    clearTimeout(this.#linkTimer);
    this.#linkTimer = setTimeout(() => history.replaceState(null, '', fragment), 300);
  }

  #followLink() {
    const link = new URLSearchParams(location.hash.slice(1));
    if (['map', '3d'].includes(link.get('view'))) this.#player.set({view: link.get('view')});
    if (link.has('agent')) this.#player.choose(link.get('agent'));
    if (/^\d+$/.test(link.get('tick'))) this.#player.seek(Number(link.get('tick')));
  }

  #fillLists() {
    const {replays, agentNames, firstTick, lastTick} = this.#player;
    for (const name of agentNames) find('#agent').add(new Option(name));
    for (const kind of this.#kinds) find('#kind').add(new Option(kind.label, kind.key));
    const storeys = storeysOf(replays[0].map).sort((a, b) => b - a);
    for (const height of storeys) find('#floor').add(new Option(`At ${height} m`, height + STOREY_HEADROOM));
    find('#floor').parentElement.hidden = !replays[0].map.looks.some(look => look.floors.length > 1);
    for (const input of [find('#scrubber'), find('#tick')])
      Object.assign(input, {min: firstTick, max: lastTick});
  }

  #listenToInputs() {
    const player = this.#player;
    const on = (selector, type, act) =>
        find(selector).addEventListener(type, event => act(event.currentTarget));
    on('#play', 'click', () => player.togglePlay());
    on('#back', 'click', () => player.seek(player.tick - 1));
    on('#forward', 'click', () => player.seek(player.tick + 1));
    on('#previous', 'click', () => this.#jump(-1));
    on('#next', 'click', () => this.#jump(1));
    on('#scrubber', 'input', input => player.seek(input.valueAsNumber));
    on('#tick', 'focus', () => {
      this.#typing = true;
      player.set({playing: false});
    });
    on('#tick', 'input', () => this.#typing = true);
    on('#tick', 'change', input => {
      this.#typing = false;
      player.seek(input.value ? input.valueAsNumber : player.tick);
    });
    on('#agent', 'change', list => player.choose(player.agentNames[list.selectedIndex - 1]));
    on('#speed', 'change', list => player.set({speed: Number(list.value)}));
    on('#zoom', 'change', list => player.set({zoom: Number(list.value)}));
    on('#floor', 'change', list => player.set({ceiling: list.value ? Number(list.value) : null}));
    on('#view', 'change', list => player.set({view: list.value}));
    on('#regions', 'change', list => player.set({regions: list.value}));
  }

  // The map's changes are nobody's, so they are passed over once one of several agents is chosen.
  #jump(direction) {
    const {replays, agent, agentNames, tick} = this.#player;
    const wanted = find('#kind').value;
    const anyAgents = agent === null || agentNames.length === 1;
    const kinds = this.#kinds.filter(
        kind => wanted ? kind.key === wanted : anyAgents || kind.key !== 'change');
    this.#player.seek(findEvent(replays, kinds, agent, tick, direction) ?? tick);
  }

  #turn(selector, steps) {
    const list = find(selector);
    list.selectedIndex = clamp(list.selectedIndex + steps, 0, list.length - 1);
    list.dispatchEvent(new Event('change'));
  }

  // The page's keys work wherever the focus is, since Enter, Up and Down still work the buttons
  // and lists. The exception is a tick that is being typed, which needs the keys for its caret.
  #isTyping(event) {
    return event.target === find('#tick') && this.#typing &&
        ['ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(event.key);
  }

  #press(event) {
    const player = this.#player;
    const stride = event.shiftKey ? Math.round(player.tickRate) : 1;
    const action = {
      ' ': () => player.togglePlay(),
      'ArrowLeft': () => player.seek(player.tick - stride),
      'ArrowRight': () => player.seek(player.tick + stride),
      'Home': () => player.seek(player.firstTick),
      'End': () => player.seek(player.lastTick),
      'p': () => this.#jump(-1),
      'n': () => this.#jump(1),
      '[': () => this.#turn('#agent', -1),
      ']': () => this.#turn('#agent', 1),
      'v': () => player.set({view: player.view === '3d' ? 'map' : '3d'}),
      'Escape': () => player.choose(null),
      '<': () => this.#turn('#speed', -1),
      '>': () => this.#turn('#speed', 1),
      '-': () => this.#turn('#zoom', -1),
      '+': () => this.#turn('#zoom', 1),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || this.#isTyping(event)) return;
    event.preventDefault();
    action();
  }
}

