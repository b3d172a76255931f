// One replay's heading and views.
class Side {
  #section = find('#side').content.firstElementChild.cloneNode(true);
  #replay;
  #player;
  #views;

  constructor(parent, replay, player, sceneControls) {
    const part = selector => find(selector, this.#section);
    this.#replay = replay;
    this.#player = player;
    parent.append(this.#section);
    part('h2').textContent = replay.strategy;
    part('.climb').dataset.strategy = part('.explanation').dataset.strategy = replay.strategy;
    if (replay.hasPaths) part('.rule').textContent = `Flags a path when: ${replay.flagsWhen}.`;
    const map = new MapView(part('.map'), replay, player);
    this.level = new LevelView(part('.level'), replay, player, sceneControls, () => map.ceilingNow());
    this.#views = [map, this.level, new ExplanationView(part('.explanation'), replay, player)];
    if (player.replays.some(it => it.hasClimbs))
      this.#views.push(new ClimbView(part('.climb'), replay, player));
  }

  draw() {
    const {scenario, seed, ending, lastTick, firstTick} = this.#replay;
    const end = lastTick < firstTick ? 'Over before this part' :
        [`Ended after tick ${lastTick}`, `Failed after tick ${lastTick}`,
         `Shown up to tick ${lastTick}`][ending];
    const over = this.#player.tick > lastTick;
    setText(find('.status', this.#section), over ? end : `${scenario}, seed ${seed}`);
    this.#section.classList.toggle('over', over);
    for (const view of this.#views) view.draw();
  }
}

async function start() {
  const replays = readReplays(await VarintReader.inflate(find('#tape').textContent));
  const player = new Player(replays);
  const kinds = eventKindsIn(replays);
  const timeline = new Timeline(find('#timeline'), player, kinds);
  readColours();
  const items = replays.flatMap(it => [...it.model.items, ...LevelView.itemsOf(it, it.firstTick)]);
  const sceneControls = new SceneControls(find('#scene-controls'), items, [Layer.otherRefused],
                                          () => player.set({}));
  player.sides = replays.map(replay => new Side(find('#sides'), replay, player, sceneControls));
  const views = [new Controls(player, kinds), timeline, ...player.sides];
  setText(find('#scene-hint'), SceneView.HINT);
  fillLegend(find('#legend'), mapLegend(replays));
  find('#unready').remove();
  find('main').hidden = false;

  const drawAfresh = () => {
    readColours();
    Swatch.drawAll();
    for (const view of views) view.draw(true);
  };
  player.listen(() => views.forEach(view => view.draw(false)));
  addEventListener('resize', drawAfresh);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawAfresh);
  drawAfresh();
  return player;
}

// Gives the player, once the page is drawn.
const ready = start();
