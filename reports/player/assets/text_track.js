// The texts of a reports::TextTrack.
class TextTrack {
  #reader;
  #patterns;
  #numbers = new Map();  // By pattern: those of its last line.
  #index = -1;
  #lines = [];

  static readPatterns(reader) {
    const patterns = [];
    while (!reader.done) {
      const text = reader.text();
      patterns.push({text, gaps: text.split(/[\x01\x02]/).length - 1});
    }
    return patterns;
  }

  constructor(reader, patterns) {
    this.#reader = reader;
    this.#patterns = patterns;
  }

  // Null past the end of the track.
  at(index) {
    if (index < this.#index) {
      this.#reader.at = 0;
      this.#numbers.clear();
      this.#index = -1;
    }
    for (; this.#index < index; ++this.#index) {
      if (this.#reader.done) return null;
      this.#lines = this.#reader.list(() => this.#readLine());
    }
    return this.#lines.map(TextTrack.#fill).join('');
  }

  #readLine() {
    const pattern = this.#patterns[this.#reader.number()];
    const last = this.#numbers.get(pattern) ?? Array(pattern.gaps).fill(0);
    const numbers = last.map(number => number + this.#reader.number());
    this.#numbers.set(pattern, numbers);
    return {pattern, numbers};
  }

  static #fill({pattern, numbers}) {
    let next = 0;
    return pattern.text.replace(/[\x01\x02]/g, gap => {
      const digits = String(numbers[next++]);
      return gap === '\x01' ? digits : digits.padStart(3, '0').replace(/..$/, '.$&');
    }) + '\n';
  }
}

