// What `foothold explain` prints for the chosen agent and the tick, set as a list.
class ExplanationView {
  static #TITLE_WIDTH = 10;
  #box;
  #replay;
  #player;

  constructor(box, replay, player) {
    this.#box = box;
    this.#replay = replay;
    this.#player = player;
  }

  draw() {
    const [conclusion, , ...lines] = this.#text().trimEnd().split('\n');
    setText(find('.conclusion', this.#box), conclusion);
    find('dl', this.#box).replaceChildren(...lines.flatMap(line => {
      const title = line.slice(0, ExplanationView.#TITLE_WIDTH).trim();
      const detail = element('dd', '', line.slice(ExplanationView.#TITLE_WIDTH));
      return title ? [element('dt', '', title), detail] : [detail];
    }));
  }

  #text() {
    const {agent: name, tick} = this.#player;
    const agent = this.#replay.agentNamed(name);
    const index = this.#replay.indexAt(tick);
    if (name === null) return 'Choose an agent, on the map or in the list, to see why it acts.';
    if (!agent || index < 0) return `This side has nothing on ${name}.`;
    return agent.explanations.at(index) ??
        'This episode ends too long after the part that is shown. \'foothold explain\' follows it.';
  }
}

