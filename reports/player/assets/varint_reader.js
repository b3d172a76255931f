// Reads what a reports::VarintWriter wrote.
class VarintReader {
  static #decoder = new TextDecoder('utf-8', {ignoreBOM: true});

  constructor(bytes) {
    this.data = bytes;
    this.at = 0;
  }

  static async inflate(base64) {
    const letters = atob(base64);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; ++i) bytes[i] = letters.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
    return new VarintReader(new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  get done() { return this.at >= this.data.length; }

  // Without shifts, which would cut a number to 32 bits.
  number() {
    let folded = 0;
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
      byte = this.data[this.at++];
      folded += byte % 128 * scale;
    }
    return folded % 2 ? -(folded + 1) / 2 : folded / 2;
  }

  flag() { return this.number() !== 0; }
  hundredths() { return this.number() / 100; }
  thousandths() { return this.number() / 1000; }

  nested() {
    const length = this.number();
    return new VarintReader(this.data.subarray(this.at, this.at += length));
  }

  text() { return VarintReader.#decoder.decode(this.nested().data); }
  list(read) { return Array.from({length: this.number()}, () => read(this)); }
  optional(read) { return this.flag() ? read(this) : null; }
}

