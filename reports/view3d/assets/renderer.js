// Draws items with WebGL 2, and finds the item at a pixel.
class Renderer {
  #gl;
  #programs = {};
  #batches;
  #extras = [];  // Batches of the items that change on every tick.
  #items;
  // Ticks and places are counted from here, since a shader's numbers have only 24 bits.
  #firstTick;
  #origin;

  // Null if the browser has no WebGL 2.
  static of(canvas, items, firstTick) {
    const gl = canvas.getContext('webgl2', {alpha: false, preserveDrawingBuffer: true});
    return gl && new Renderer(gl, items, firstTick);
  }

  constructor(gl, items, firstTick) {
    this.#gl = gl;
    this.#items = items;
    this.#firstTick = firstTick;
    const {min, max} = boundsOf(items) ?? {min: [0, 0, 0], max: [0, 0, 0]};
    this.#origin = plus(min, max).map(sum => Math.round(sum / 2));
    for (const [kind, sources] of Object.entries(SHADERS)) this.#programs[kind] = this.#link(sources);
    this.#batches = this.#batchesOf(items, 0);
  }

  // `scene` has the camera, tick, cut, profile, hidden layers, chosen item and extra items.
  draw(scene, background) {
    const gl = this.#gl;
    const {canvas} = gl;
    const pixels = [canvas.clientWidth, canvas.clientHeight].map(it => Math.round(it * devicePixelRatio));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    for (const {buffers, arrays} of this.#extras) {
      buffers.forEach(it => gl.deleteBuffer(it));
      Object.values(arrays).forEach(it => gl.deleteVertexArray(it));
    }
    this.#extras = this.#batchesOf(scene.extras, this.#items.length);
    this.#render(scene, background, false);
  }

  // The item at a point of the canvas, or undefined. Requires the scene that was last drawn.
  pick(scene, x, y) {
    const gl = this.#gl;
    const frame = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, frame);
    // The canvas itself blends the pixels at an edge, which would mix two numbers.
    const stores = [[gl.RGBA8, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]]
        .map(([format, attachment]) => {
          const store = gl.createRenderbuffer();
          gl.bindRenderbuffer(gl.RENDERBUFFER, store);
          gl.renderbufferStorage(gl.RENDERBUFFER, format, gl.canvas.width, gl.canvas.height);
          gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, store);
          return store;
        });
    this.#render(scene, [0, 0, 0], true);
    const rgba = new Uint8Array(4);
    gl.readPixels(x * devicePixelRatio, gl.canvas.height - 1 - y * devicePixelRatio, 1, 1, gl.RGBA,
                  gl.UNSIGNED_BYTE, rgba);
    gl.deleteFramebuffer(frame);
    stores.forEach(store => gl.deleteRenderbuffer(store));
    const index = (rgba[0] << 16 | rgba[1] << 8 | rgba[2]) - 1;
    return this.#items[index] ?? scene.extras[index - this.#items.length];
  }

  #render(scene, background, picking) {
    const gl = this.#gl;
    const {camera, tick, cut, profile, hidden, chosen} = scene;
    const {clientWidth: width, clientHeight: height} = gl.canvas;
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.clearColor(...background, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    const shown = [...this.#batches, ...this.#extras].filter(
        it => !hidden.has(it.layer) && (it.profile === EVERY_PROFILE || it.profile === profile));
    const values = {
      toClip: camera.rows(width, height).flatMap(row => [...row.slice(0, 3), row[3] + dot(row, this.#origin)]),
      eye: plus(camera.eye, this.#origin, -1), near: camera.near, pixel: [2 / width, 2 / height],
      tick: tick - this.#firstTick, cut: Math.min(cut - this.#origin[2], 1e30), picking: Number(picking),
      chosen: this.#items.indexOf(chosen) + 1, width: picking ? 9 : 2, alpha: 1,
    };
    gl.depthFunc(gl.LEQUAL);
    for (const batch of shown) this.#drawBatch(batch, tick, values);
    if (picking) return;
    // Anchor graphs, agents and paths show faintly through whatever hides them.
    gl.depthFunc(gl.GREATER);
    gl.depthMask(false);
    for (const batch of shown.filter(it => it.layer === Layer.anchors || it.layer >= Layer.paths))
      this.#drawBatch(batch, tick, {...values, alpha: 0.22});
    gl.depthMask(true);
  }

  #drawBatch({layer, motion, arrays, counts}, tick, shared) {
    const gl = this.#gl;
    const {shift: moved = [0, 0, 0], rotation = [0, 0, 0, 1]} = motion.findLast(it => it.tick <= tick) ?? {};
    // The rotation is about the world's origin, and so moves ours too.
    const shift = plus(moved, cross(rotation, plus(cross(rotation, this.#origin), this.#origin, rotation[3])), 2);
    for (const kind of Object.keys(arrays)) {
      const {program, places} = this.#programs[kind];
      const nudge = kind === 'lines' ? 0.12 : layer === Layer.floors ? 0.08 : 0;
      const values = {...shared, shift, rotation, nudge, grid: Number(layer <= Layer.floors)};
      gl.useProgram(program);
      for (const [name, place] of places) {
        const value = [values[name]].flat();
        if (value.length === 16) gl.uniformMatrix4fv(place, true, value);
        else gl[`uniform${value.length}fv`](place, value);
      }
      gl.bindVertexArray(arrays[kind]);
      if (kind === 'lines') gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, counts.lines);
      else gl.drawElements(gl.TRIANGLES, counts.triangles, gl.UNSIGNED_INT, 0);
    }
  }

  // One for each item that moves, and one for the rest of each layer of each profile.
  #batchesOf(items, firstIndex) {
    const groups = new Map();
    items.forEach((item, index) => {
      const key = item.motion.length > 0 ? index : `${item.layer} ${item.profile}`;
      const tag = [firstIndex + index + 1, item.colour, item.from - this.#firstTick,
                   item.until - this.#firstTick];
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push({...item, tag});
    });
    return [...groups.values()].map(group => {
      const {layer, profile, motion} = group[0];
      const batch = {layer, profile, motion, arrays: {}, counts: {}, buffers: []};
      this.#addTriangles(batch, group.filter(it => it.triangles.length > 0));
      this.#addLines(batch, group.filter(it => it.lines.length > 0));
      return batch;
    });
  }

  #addTriangles(batch, items) {
    if (items.length === 0) return;
    const total = key => items.reduce((sum, item) => sum + item[key].length, 0);
    const data = new Float32Array(total('vertices') / 3 * 7);
    const indices = new Uint32Array(total('triangles'));
    let [vertex, index] = [0, 0];
    for (const {vertices, triangles, tag} of items) {
      for (const corner of triangles) indices[index++] = vertex + corner;
      for (let i = 0; i < vertices.length; i += 3, ++vertex) {
        data.set(tag, 7 * vertex);
        for (let axis = 0; axis < 3; ++axis) data[7 * vertex + 4 + axis] = vertices[i + axis] - this.#origin[axis];
      }
    }
    this.#addArray(batch, 'triangles', data, [4, 3], indices.length);
    this.#addBuffer(batch, this.#gl.ELEMENT_ARRAY_BUFFER, indices);
  }

  #addLines(batch, items) {
    if (items.length === 0) return;
    const data = [];
    for (const {vertices, lines, tag} of items) {
      lines.forEach((end, i) => data.push(...(i % 2 ? [] : tag),
                                          ...plus(vertices.slice(3 * end, 3 * end + 3), this.#origin, -1)));
    }
    this.#addArray(batch, 'lines', Float32Array.from(data), [4, 3, 3], data.length / 10);
  }

  // `sizes` are those of the attributes, which are interleaved in `data`.
  #addArray(batch, kind, data, sizes, count) {
    const gl = this.#gl;
    gl.bindVertexArray(batch.arrays[kind] = gl.createVertexArray());
    batch.counts[kind] = count;
    this.#addBuffer(batch, gl.ARRAY_BUFFER, data);
    const bytesOf = some => 4 * some.reduce((sum, size) => sum + size, 0);
    sizes.forEach((size, place) => {
      gl.enableVertexAttribArray(place);
      gl.vertexAttribPointer(place, size, gl.FLOAT, false, bytesOf(sizes), bytesOf(sizes.slice(0, place)));
      gl.vertexAttribDivisor(place, kind === 'lines' ? 1 : 0);
    });
  }

  #addBuffer(batch, target, data) {
    const gl = this.#gl;
    batch.buffers.push(gl.createBuffer());
    gl.bindBuffer(target, batch.buffers.at(-1));
    gl.bufferData(target, data, gl.STATIC_DRAW);
  }

  #link(sources) {
    const gl = this.#gl;
    const program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, i) => {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, sources[i]);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    const names = Array.from({length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS)},
                             (_, i) => gl.getActiveUniform(program, i).name);
    return {program, places: names.map(name => [name, gl.getUniformLocation(program, name)])};
  }
}
