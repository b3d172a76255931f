const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [1, 2, 0].map(i => a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);
const plus = (a, b, scale = 1) => a.map((value, i) => value + b[i] * scale);

// Looks at a target from a distance, with +Z up.
class Camera {
  static #FOCAL_LENGTH = 2.6;  // In halves of the picture's shorter side.
  target = [0, 0, 0];
  distance = 10;
  yaw = -2.1;  // Of the direction from the target to the eye.
  pitch = 0.65;
  #size = 10;  // Of the whole scene.

  // `aspect` is the picture's width over its height.
  constructor(bounds, aspect) {
    this.#size = Math.max(Math.hypot(...plus(bounds.max, bounds.min, -1)), 5);
    this.frame(bounds, aspect);
  }

  // Moves until the box fills the picture, but comes no nearer than `least`.
  frame({min, max}, aspect, least = 7) {
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(bits => min.map((low, i) => bits >> i & 1 ? max[i] : low));
    const side = Math.min(aspect, 1);
    this.target = min.map((low, i) => (low + max[i]) / 2);
    this.distance = Math.max(2 * Math.hypot(...plus(max, min, -1)), least);
    // Perspective makes each step only an estimate.
    for (let step = 0; step < 24; ++step) {
      const seen = corners.map(corner => this.project(corner, aspect, 1) ?? {x: 9, y: 9});
      const [[left, right], [top, bottom]] =
          ['x', 'y'].map(axis => [Math.min, Math.max].map(end => end(...seen.map(at => at[axis]))));
      this.pan((aspect - left - right) / side / 4, (1 - top - bottom) / side / 4);
      const filled = Math.max((right - left) / aspect, bottom - top) / 0.94;
      this.distance = Math.max(this.distance * filled ** 0.4, least);
    }
  }

  orbit(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, -Math.PI / 2, Math.PI / 2);
  }

  zoom(factor) { this.distance = clamp(this.distance / factor, 0.5, 10 * this.#size); }

  // By shares of the picture's shorter side.
  pan(x, y) {
    const {right, up} = this.#axes();
    const metres = 2 * this.distance / Camera.#FOCAL_LENGTH;
    this.target = plus(plus(this.target, right, -x * metres), up, y * metres);
  }

  get eye() { return plus(this.target, this.#axes().back, this.distance); }
  get near() { return this.distance / 50; }

  // From the world to clip space, row by row.
  rows(width, height) {
    const {right, up, back} = this.#axes();
    const [near, far] = [this.near, this.distance + 4 * this.#size];
    const row = (axis, scale, offset = 0) =>
        [...axis.map(it => it * scale), offset - dot(axis, this.eye) * scale];
    const scale = Camera.#FOCAL_LENGTH * Math.min(width, height);
    return [row(right, scale / width), row(up, scale / height),
            row(back, (near + far) / (near - far), 2 * near * far / (near - far)), row(back, -1)];
  }

  // Where a point is in a picture of that size. Null if it is behind the camera.
  project(point, width, height) {
    const [x, y, , w] = this.rows(width, height).map(row => dot(row, point) + row[3]);
    return w > 0 ? {x: (1 + x / w) * width / 2, y: (1 - y / w) * height / 2} : null;
  }

  #axes() {
    const [x, y, level, z] =
        [Math.cos(this.yaw), Math.sin(this.yaw), Math.cos(this.pitch), Math.sin(this.pitch)];
    return {right: [-y, x, 0], up: [-x * z, -y * z, level], back: [x * level, y * level, z]};
  }
}
