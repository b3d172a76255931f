image: small.pgm
mode: scale
resolution: 0.05
origin: [-1.5, 2, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
