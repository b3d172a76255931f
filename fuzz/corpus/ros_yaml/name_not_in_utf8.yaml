image: slll.ееееееееееееееееееееееpп»їgm
#meme: scale
resolution: 256
origin: [-1.5, 2, 0]
free_thresh: 0.196
negate: 0
occupied_thresh: 0.65