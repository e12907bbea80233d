# A four-legged animal, from dog to pony. It is the example in docs/templates.md, and has no starter.
# Lengths are in body lengths, nose to tail: x to the animal's own left, y up, z forwards.

skeleton:
  joints: [rump, withers, head, muzzle, tail_tip,
           left_front_top, right_front_top, left_front_knee, right_front_knee, left_front_paw, right_front_paw,
           left_hind_top, right_hind_top, left_hock, right_hock, left_hind_paw, right_hind_paw]
  bones: [[rump, withers], [withers, head], [head, muzzle], [rump, tail_tip],
          [withers, left_front_top], [left_front_top, left_front_knee], [left_front_knee, left_front_paw],
          [withers, right_front_top], [right_front_top, right_front_knee], [right_front_knee, right_front_paw],
          [rump, left_hind_top], [left_hind_top, left_hock], [left_hock, left_hind_paw],
          [rump, right_hind_top], [right_hind_top, right_hock], [right_hock, right_hind_paw]]
  mirror_pairs: [[left_front_top, right_front_top], [left_front_knee, right_front_knee], [left_front_paw, right_front_paw],
                 [left_hind_top, right_hind_top], [left_hock, right_hock], [left_hind_paw, right_hind_paw]]

length_deviation: 0.1
girth: [0.8, 1.35]

rig:
  rump: {}
  back: {parent: rump, offset: [0, 0, 0.2], limits: {bend: [-15, 15], twist: [-30, 30]}}
  withers: {parent: back, offset: [0, 0.01, 0.2]}
  nape: {parent: withers, offset: [0, 0, 0.03], limits: {bend: [-95, 25], twist: [-55, 55]}}
  head: {parent: nape, offset: [0, 0.13, 0.12], limits: {bend: [-30, 50], twist: [-30, 30]}}
  muzzle: {parent: head, offset: [0, -0.04, 0.13]}
  tail: {parent: rump, offset: [0, 0.03, -0.06], limits: {bend: [-130, -10], spread: [-35, 35]}}
  tail_tip: {parent: tail, offset: [0, -0.21, 0]}
  left_front_top: {parent: withers, offset: [0.058, -0.07, 0], limits: {bend: [-50, 70], spread: [-5, 12]}}
  left_front_knee: {parent: left_front_top, offset: [0, -0.18, 0], limits: {bend: [-110, 0]}}
  left_front_paw: {parent: left_front_knee, offset: [0, -0.15, 0]}
  left_hind_top: {parent: rump, offset: [0.056, -0.04, 0], limits: {bend: [-65, 50], spread: [-5, 15]}}
  left_hock: {parent: left_hind_top, offset: [0, -0.21, 0], limits: {bend: [0, 90]}}
  left_hind_paw: {parent: left_hock, offset: [0, -0.15, 0]}

moves:
  level: {angles: {rump: {bend: [-6, 6]}, back: {bend: [-6, 6], twist: [-22, 22]}, tail: {bend: [-125, -15], spread: [-30, 30]}}}
  leaping: {angles: {rump: {bend: [-25, 35]}, back: {bend: [-15, 15]}, tail: {bend: [-125, -60]}}}
  alert: {angles: {nape: {bend: [-30, 22], twist: [-45, 45]}, head: {bend: [-25, 20], twist: [-25, 25]}}}
  grazing: {angles: {nape: {bend: [-95, -45], twist: [-20, 20]}, head: {bend: [10, 50]}}}
  front_still: {angles: {left_front_top: {bend: [-10, 10], spread: [-3, 8]}, left_front_knee: {bend: [-10, 0]}}}
  hind_still: {angles: {left_hind_top: {bend: [-28, -5], spread: [-3, 8]}, left_hock: {bend: [10, 30]}}}
  front_stepping: {alternating: true, angles: {left_front_top: {bend: [-30, 40]}, left_front_knee: {bend: [-65, 0]}}}
  hind_stepping: {alternating: true, angles: {left_hind_top: {bend: [15, -48]}, left_hock: {bend: [5, 55]}}}
  front_bounding: {mirrored: 0.6, angles: {left_front_top: {bend: [-50, 70]}, left_front_knee: {bend: [-110, 0]}}}
  hind_bounding: {mirrored: 0.6, angles: {left_hind_top: {bend: [-65, 50]}, left_hock: {bend: [0, 90]}}}

postures:
  walking: {weight: 5, choose: [{level: 1}, {alert: 4, grazing: 1}, {front_stepping: 1}, {hind_stepping: 1}]}
  standing: {weight: 3, choose: [{level: 1}, {alert: 2, grazing: 1}, {front_still: 1}, {hind_still: 1}]}
  galloping: {weight: 2, choose: [{leaping: 1}, {alert: 1}, {front_bounding: 1}, {hind_bounding: 1}]}

palettes:
  fur: [[25, 22, 20], [70, 48, 32], [125, 78, 42], [190, 145, 90], [135, 132, 128], [230, 224, 212]]
  dark: [[18, 16, 16], [45, 35, 30]]

paints:
  coat: {palette: fur, any_colour: 0.15, patterned: 0.3, folds: 0.5, shine: 0.15}
  points: {palette: fur, folds: 0.4, like: {coat: 0.65}}
  eyes: {palette: dark}

styles:
  - {pricked_ears: 1, drooping_ears: 1}
  - {thin_tail: 1, bushy_tail: 1}

shapes:
  - {at: rump, from: [0, -0.02, 0], to: [0, -0.03, 0.2], radii: [0.08, 0.082], stretch: [0.88, 1, 1], paint: coat}
  - {at: back, from: [0, -0.03, 0], to: [0, -0.04, 0.19], radii: [0.082, 0.098], stretch: [0.85, 1, 1], paint: coat}
  - {at: nape, from: [0, -0.02, 0], to: [0, 0.13, 0.12], radii: [0.062, 0.04], paint: coat}
  - {at: head, to: [0, -0.036, 0.11], radii: [0.052, 0.024], paint: coat, bulk: 0.5}
  - {at: head, from: [0, -0.036, 0.126], radii: [0.013, 0.013], paint: eyes}
  - {at: head, from: [0.034, 0.018, 0.034], radii: [0.008, 0.008], paint: eyes, both: true}
  - {at: head, from: [0.028, 0.035, -0.01], to: [0.042, 0.095, -0.015], radii: [0.019, 0.006], paint: points, both: true, when: [pricked_ears]}
  - {at: head, from: [0.046, 0.03, -0.01], to: [0.062, -0.03, -0.01], radii: [0.016, 0.02], stretch: [0.5, 1, 1], paint: points, both: true, when: [drooping_ears]}
  - {at: tail, to: [0, -0.21, 0], radii: [0.016, 0.008], paint: points, when: [thin_tail]}
  - {at: tail, to: [0, -0.19, 0], radii: [0.018, 0.028], paint: points, loose: 0.4, when: [bushy_tail]}
  - {at: left_front_top, to: [0, -0.18, 0], radii: [0.04, 0.018], stretch: [0.8, 1, 1], paint: coat}
  - {at: left_front_knee, to: [0, -0.15, 0], radii: [0.018, 0.014], paint: points}
  - {at: left_front_paw, to: [0, -0.004, 0.02], radii: [0.018, 0.016], paint: points}
  - {at: left_hind_top, from: [0, -0.01, 0.012], to: [0, -0.21, 0], radii: [0.06, 0.018], stretch: [0.7, 1, 1], paint: coat}
  - {at: left_hock, to: [0, -0.15, 0], radii: [0.018, 0.014], paint: points}
  - {at: left_hind_paw, to: [0, -0.004, 0.02], radii: [0.018, 0.016], paint: points}
