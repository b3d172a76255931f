// One film's heading and views.
class Side {
  #section = find('#side').content.firstElementChild.cloneNode(true);
  #film;
  #player;
  #views;

  constructor(parent, film, player) {
    const part = selector => find(selector, this.#section);
    this.#film = film;
    this.#player = player;
    parent.append(this.#section);
    part('h2').textContent = film.strategy;
    part('.climb').dataset.strategy = part('.explanation').dataset.strategy = film.strategy;
    if (film.hasPaths) part('.rule').textContent = `Flags a path when: ${film.flagsWhen}.`;
    this.#views = [new MapView(part('.map'), film, player),
                   new ExplanationView(part('.explanation'), film, player)];
    if (player.films.some(it => it.hasClimbs))
      this.#views.push(new ClimbView(part('.climb'), film, player));
  }

  draw() {
    const {scenario, seed, ending, lastTick, firstTick} = this.#film;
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
  const films = readFilms(await Tape.inflate(find('#tape').textContent));
  const player = new Player(films);
  const kinds = eventKindsIn(films);
  const timeline = new Timeline(find('#timeline'), player, kinds);
  const views = [new Controls(player, kinds), timeline,
                 ...films.map(film => new Side(find('#sides'), film, player))];
  fillLegend(find('#legend'), mapLegend(films));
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
