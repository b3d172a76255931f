# A site.
{image: "/maps/a b.png", resolution: 1e-1, origin: [0, -3.5, 0.0], negate: true,
 occupied_thresh: 0.9, free_thresh: 0.1, mode: raw}
