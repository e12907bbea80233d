# The human template. docs/templates.md explains every key.
# Lengths are in body heights: x to the body's own left, y up, z forwards. Angles are degrees.
# Whatever is said of a `left_` part holds, mirrored, for its `right_` twin.

skeleton:
  joints: [pelvis, chest, neck, nose,
           left_shoulder, right_shoulder, left_elbow, right_elbow, left_wrist, right_wrist,
           left_hip, right_hip, left_knee, right_knee, left_ankle, right_ankle]
  bones: [[pelvis, chest], [chest, neck], [neck, nose],
          [chest, left_shoulder], [left_shoulder, left_elbow], [left_elbow, left_wrist],
          [chest, right_shoulder], [right_shoulder, right_elbow], [right_elbow, right_wrist],
          [pelvis, left_hip], [left_hip, left_knee], [left_knee, left_ankle],
          [pelvis, right_hip], [right_hip, right_knee], [right_knee, right_ankle]]
  mirror_pairs: [[left_shoulder, right_shoulder], [left_elbow, right_elbow], [left_wrist, right_wrist],
                 [left_hip, right_hip], [left_knee, right_knee], [left_ankle, right_ankle]]

length_deviation: 0.055
girth: [0.85, 1.5]

rig:
  pelvis: {length_deviation: 0.08}
  waist: {parent: pelvis, offset: [0, 0.1, 0], limits: {bend: [-50, 25], spread: [-45, 45], twist: [-60, 60]}}
  chest: {parent: waist, offset: [0, 0.19, 0]}
  neck: {parent: chest, offset: [0, 0.06, 0.008], length_deviation: 0.1, limits: {bend: [-45, 40], spread: [-30, 30], twist: [-75, 75]}}
  nose: {parent: neck, offset: [0, 0.042, 0.066]}
  left_collar: {parent: chest, offset: [0.012, -0.012, 0], length_deviation: 0.075, limits: {spread: [-8, 28], twist: [-20, 12]}}
  left_shoulder: {parent: left_collar, offset: [0.088, -0.004, 0], limits: {bend: [-60, 175], toward: [-65, 140], spread: [-10, 60], twist: [-95, 105]}}
  left_elbow: {parent: left_shoulder, offset: [0, -0.163, 0], limits: {bend: [0, 150], twist: [-90, 90]}}
  left_wrist: {parent: left_elbow, offset: [0, -0.146, 0], limits: {bend: [-25, 25], spread: [-70, 70]}}
  left_hip: {parent: pelvis, offset: [0.054, 0, 0], limits: {bend: [-45, 140], spread: [-15, 80], twist: [-45, 75]}}
  left_knee: {parent: left_hip, offset: [0, -0.242, 0], limits: {bend: [-150, 2]}}
  left_ankle: {parent: left_knee, offset: [0, -0.222, 0], limits: {bend: [-55, 30], twist: [-15, 25]}}

moves:
  upright: {angles: {pelvis: {bend: [-6, 4], spread: [-3, 3]}, waist: {bend: [-10, 6], spread: [-6, 6], twist: [-15, 15]}}}
  swaying: {angles: {pelvis: {bend: [-22, 10], spread: [-15, 15]}, waist: {bend: [-30, 20], spread: [-30, 30], twist: [-40, 40]}}}
  arching: {angles: {pelvis: {bend: [-14, 10], spread: [-8, 8]}, waist: {bend: [-50, 25], spread: [-45, 45], twist: [-45, 45]}}}
  twisting: {angles: {pelvis: {bend: [-10, 10], spread: [-8, 8]}, waist: {bend: [-22, 22], spread: [-22, 22], twist: [-60, 60]}}}
  leaning: {angles: {pelvis: {bend: [-18, -2]}, waist: {bend: [-22, 0], spread: [-6, 6], twist: [-20, 20]}}}
  tilted: {angles: {pelvis: {bend: [-65, 20], spread: [-55, 55]}, waist: {bend: [-35, 20], spread: [-30, 30], twist: [-35, 35]}}}
  level: {angles: {pelvis: {bend: [-105, -65], spread: [-20, 20]}, waist: {bend: [-15, 20], twist: [-20, 20]}}}
  reclined: {angles: {pelvis: {bend: [45, 100], spread: [-30, 30]}, waist: {bend: [-35, 10], twist: [-20, 20]}}}
  tumbling: {angles: {pelvis: {bend: [-180, 180], spread: [-60, 60]}, waist: {bend: [-40, 25], spread: [-20, 20]}}}

  facing: {angles: {neck: {bend: [-18, 10], spread: [-8, 8], twist: [-20, 20]}}}
  looking: {angles: {neck: {bend: [-40, 35], spread: [-25, 25], twist: [-70, 70]}}}

  standing: {mirrored: 0.5, angles: {left_hip: {bend: [-6, 12], spread: [-4, 7], twist: [-5, 25]}, left_knee: {bend: [-14, 2]}, left_ankle: {bend: [-10, 6], twist: [-5, 20]}}}
  astride: {mirrored: 0.6, angles: {left_hip: {bend: [-8, 25], spread: [4, 32], twist: [0, 40]}, left_knee: {bend: [-35, 0]}, left_ankle: {bend: [-30, 10]}}}
  pivoting: {alternating: true, angles: {left_hip: {twist: [-42, 58], bend: [-10, 16], spread: [-7, 9]}, left_knee: {bend: [-24, 2]}, left_ankle: {bend: [-14, 8], twist: [-10, 15]}}}
  walking: {alternating: true, angles: {left_hip: {bend: [-22, 36], spread: [-4, 4], twist: [0, 10]}, left_knee: {bend: [-42, 0]}, left_ankle: {bend: [-22, 15]}}}
  running: {alternating: true, angles: {left_hip: {bend: [-28, 68], spread: [-4, 6]}, left_knee: {bend: [-110, -8]}, left_ankle: {bend: [-40, 15]}}}
  hopping: {angles: {left_hip: {bend: [-10, 45], spread: [-4, 6]}, left_knee: {bend: [-115, -5]}, left_ankle: {bend: [-45, 15]}}}
  kicking: {angles: {left_hip: {bend: [-40, 105], spread: [-12, 65], twist: [-25, 50]}, left_knee: {bend: [-120, 0]}, left_ankle: {bend: [-50, 20]}}}
  lunging: {alternating: true, angles: {left_hip: {bend: [-42, 95], spread: [-4, 22], twist: [-5, 30]}, left_knee: {bend: [-100, -5]}, left_ankle: {bend: [-30, 25]}}}
  crouching: {mirrored: 0.7, coupling: 0.8, angles: {pelvis: {bend: [0, -42]}, waist: {bend: [0, -28]}, left_hip: {bend: [15, 135], spread: [0, 32], twist: [0, 20]}, left_knee: {bend: [-15, -140]}, left_ankle: {bend: [0, 28]}}}
  stooping: {mirrored: 0.7, coupling: 0.85, angles: {pelvis: {bend: [-15, -75]}, waist: {bend: [-10, -45]}, left_hip: {bend: [20, 105], spread: [0, 15]}, left_knee: {bend: [0, -40]}}}
  seated: {mirrored: 0.5, angles: {left_hip: {bend: [65, 105], spread: [-8, 32], twist: [-10, 30]}, left_knee: {bend: [-115, -45]}, left_ankle: {bend: [-20, 15]}}}
  grounded: {mirrored: 0.6, angles: {left_hip: {bend: [70, 125], spread: [0, 55], twist: [0, 75]}, left_knee: {bend: [-145, 0]}, left_ankle: {bend: [-40, 10]}}}

  hanging: {mirrored: 0.4, angles: {left_collar: {spread: [-7, 4]}, left_shoulder: {bend: [-12, 14], spread: [4, 20], twist: [-55, 15]}, left_elbow: {bend: [3, 35], twist: [-70, 20]}, left_wrist: {spread: [-20, 10]}}}
  swinging: {alternating: true, angles: {left_shoulder: {bend: [30, -32], spread: [4, 16], twist: [-30, 5]}, left_elbow: {bend: [5, 50], twist: [-50, 10]}}}
  pumping: {alternating: true, angles: {left_shoulder: {bend: [42, -58], spread: [6, 26], twist: [-40, 0]}, left_elbow: {bend: [50, 120], twist: [-50, 10]}}}
  handling: {mirrored: 0.35, angles: {left_collar: {twist: [-12, 4]}, left_shoulder: {bend: [-20, 55], spread: [2, 38], twist: [-85, 40]}, left_elbow: {bend: [35, 145], twist: [-90, 60]}, left_wrist: {bend: [-20, 20], spread: [-40, 40]}}}
  akimbo: {mirrored: 0.6, angles: {left_shoulder: {bend: [-35, 0], spread: [20, 50], twist: [-95, -55]}, left_elbow: {bend: [55, 110]}, left_wrist: {spread: [-40, 50]}}}
  reaching: {mirrored: 0.4, angles: {left_collar: {spread: [0, 10], twist: [-18, 8]}, left_shoulder: {bend: [20, 115], toward: [-55, 125], twist: [-70, 70]}, left_elbow: {bend: [0, 45], twist: [-90, 90]}, left_wrist: {bend: [-20, 20], spread: [-65, 65]}}}
  gesturing: {mirrored: 0.4, angles: {left_collar: {spread: [0, 12], twist: [-15, 8]}, left_shoulder: {bend: [30, 115], toward: [-40, 115], twist: [-70, 105]}, left_elbow: {bend: [35, 145], twist: [-90, 90]}, left_wrist: {bend: [-20, 20], spread: [-45, 45]}}}
  clasping: {mirrored: 0.85, angles: {left_collar: {spread: [-2, 8], twist: [-16, 0]}, left_shoulder: {bend: [5, 80], toward: [-12, 22], twist: [-46, -18]}, left_elbow: {bend: [45, 135], twist: [-25, 45]}, left_wrist: {bend: [-20, 20], spread: [-15, 60]}}}
  touching: {mirrored: 0.2, angles: {left_collar: {spread: [0, 16], twist: [-18, 0]}, left_shoulder: {bend: [40, 125], toward: [-40, 45], twist: [-70, -5]}, left_elbow: {bend: [70, 150], twist: [-90, 90]}, left_wrist: {bend: [-20, 20], spread: [-55, 55]}}}
  raised: {mirrored: 0.5, angles: {left_collar: {spread: [8, 26]}, left_shoulder: {bend: [95, 170], toward: [10, 105], twist: [10, 100]}, left_elbow: {bend: [0, 85], twist: [-90, 90]}, left_wrist: {bend: [-20, 20], spread: [-35, 35]}}}

postures:
  standing:
    weight: 39
    choose:
      - {upright: 5, swaying: 1, arching: 0.5, twisting: 1.2}
      - &head {facing: 2, looking: 1}
      - {standing: 3, astride: 1, pivoting: 1.2}
      - &arms {hanging: 4.5, handling: 2.5, akimbo: 0.6, reaching: 3.5, gesturing: 3, clasping: 1.5, touching: 2.5, raised: 3.6}
  walking:
    weight: 14
    choose: [{upright: 1}, *head, {walking: 1}, {swinging: 6, hanging: 2, handling: 2, gesturing: 1}]
  running:
    weight: 13
    choose: [{leaning: 2, upright: 1}, *head, {running: 3, hopping: 1}, {pumping: 5, swinging: 2, handling: 1, reaching: 1}]
  exercising:
    weight: 16
    choose: [{upright: 1, swaying: 1.5, arching: 1.2, twisting: 1, tilted: 2}, *head, {kicking: 2, lunging: 0.8, astride: 2, standing: 1, pivoting: 0.5}, *arms]
  crouching:
    weight: 10
    choose: [{upright: 2, swaying: 1}, *head, {crouching: 2, stooping: 1}, *arms]
  sitting:
    weight: 8
    choose: [{upright: 2, leaning: 2, swaying: 1}, *head, {seated: 3, grounded: 1}, {handling: 5, hanging: 2, reaching: 2, gesturing: 2, clasping: 1, touching: 1.5, raised: 1}]
  lying:
    weight: 6
    choose: [{level: 2, reclined: 2, tumbling: 1}, *head, {standing: 3, astride: 1, kicking: 2, seated: 1}, *arms]

palettes:
  skin: [[240, 205, 185], [226, 180, 155], [215, 160, 135], [200, 150, 115], [175, 125, 95], [140, 95, 68], [100, 66, 48], [68, 46, 36]]
  hair: [[18, 15, 14], [28, 22, 20], [45, 32, 24], [70, 48, 32], [110, 75, 45], [175, 140, 90], [150, 148, 145]]
  dark: [[22, 18, 18], [45, 32, 28], [60, 45, 42]]
  lips: [[150, 85, 80], [110, 60, 55], [175, 110, 100]]
  cloth: [[12, 12, 14], [24, 24, 28], [45, 45, 50], [90, 90, 92], [150, 150, 150], [205, 205, 205], [238, 238, 235], [28, 36, 62], [55, 75, 110], [150, 132, 100], [70, 78, 58]]

paints:
  skin: {palette: skin, folds: 0.34, shine: 0.3}
  hands: {palette: cloth, any_colour: 0.6, folds: 0.3, like: {skin: 0.89}}
  hair: {palette: hair, any_colour: 0.03, folds: 0.5, shine: 0.15}
  eyes: {palette: dark}
  lips: {palette: lips}
  shade: {palette: lips, like: {hair: 0.4, eyes: 0.2}}
  top: {palette: cloth, any_colour: 0.5, patterned: 0.3, folds: 0.55}
  sleeves: {palette: cloth, any_colour: 0.5, patterned: 0.2, folds: 0.55, like: {top: 0.88}}
  print: {palette: cloth, any_colour: 0.5, patterned: 0.9, folds: 0.3, like: {top: 0.45}}
  bottom: {palette: cloth, any_colour: 0.22, patterned: 0.08, folds: 0.55, like: {top: 0.2}}
  shoes: {palette: cloth, any_colour: 0.2, patterned: 0.3, folds: 0.3, like: {skin: 0.15, bottom: 0.1}}
  socks: {palette: cloth, any_colour: 0.2, like: {skin: 0.55, shoes: 0.25}}
  gear: {palette: cloth, any_colour: 0.5, patterned: 0.2, folds: 0.3}

styles:
  - {long_sleeves: 36, rolled_sleeves: 8, short_sleeves: 36, vest: 10, bare_chest: 12}
  - {trousers: 48, wide_trousers: 14, leggings: 10, shorts: 17, briefs: 5, skirt: 5, gown: 2}
  - {tucked: 4, untucked: 5, coat: 1.3, padded: 1.3}
  - {plain_front: 5, print: 3, open_front: 1.5}
  - {short_hair: 44, full_hair: 12, long_hair: 17, tied_hair: 10, bald: 6, cap: 8, helmet: 4}
  - {low_neck: 4, high_neck: 4, collar: 2, hood: 1}
  - {shaven: 8, beard: 1.5}
  - {clear_eyes: 5, shaded_eyes: 4}
  - {open_brow: 7, fringe: 3}
  - {open_hands: 4, spread_hands: 3, fists: 3}
  - {unladen: 82, backpack: 4, stick: 4, racket: 2, ball: 2, weights: 2, bag: 2, flask: 2}
  - {bare_wrists: 8, band: 1.5}
  - {shoes: 8, boots: 1, long_socks: 1}
  - {unbelted: 5, belt: 1}
  - {unstriped: 9, piping: 1}
  - {slight: 6, muscular: 4}
  - {flat_chest: 6, bust: 2.5, belly: 1.5}

shapes:
  # Head
  - {at: chest, from: [0, -0.005, -0.006], to: [0, 0.07, 0.004], radii: [0.031, 0.027], paint: skin, bulk: 0.5}
  - {at: neck, from: [0, 0.068, 0.004], to: [0, 0.022, 0.024], radii: [0.052, 0.034], stretch: [0.86, 1, 1.04], paint: skin, bulk: 0.15}
  - {at: neck, from: [0, 0.058, 0.054], to: [0, 0.041, 0.061], radii: [0.005, 0.009], paint: skin, bulk: 0.15}
  - {at: neck, from: [0.044, 0.052, 0.002], radii: [0.013, 0.013], stretch: [0.5, 1.2, 0.8], paint: skin, bulk: 0.15, both: true}
  - {at: neck, from: [0.018, 0.061, 0.051], radii: [0.006, 0.006], stretch: [1.5, 0.75, 1], paint: eyes, bulk: 0.15, both: true}
  - {at: neck, from: [0.018, 0.062, 0.047], radii: [0.011, 0.011], stretch: [1.4, 0.9, 1], paint: shade, loose: 0.3, bulk: 0.15, both: true, when: [shaded_eyes]}
  - {at: neck, from: [0.012, 0.096, 0.03], to: [0.04, 0.05, 0.014], radii: [0.03, 0.014], paint: hair, loose: 0.25, bulk: 0.15, both: true, when: [fringe], unless: [bald]}
  - {at: neck, from: [0.01, 0.072, 0.056], to: [0.028, 0.072, 0.046], radii: [0.003, 0.003], paint: hair, bulk: 0.15, both: true}
  - {at: neck, from: [0, 0.021, 0.056], radii: [0.006, 0.006], stretch: [2.2, 0.7, 1], paint: lips, bulk: 0.15}
  - {at: neck, from: [0, 0.013, 0.029], radii: [0.031, 0.031], stretch: [1, 0.95, 1], paint: hair, bulk: 0.15, when: [beard]}
  - {at: neck, from: [0, 0.081, -0.002], to: [0, 0.048, -0.014], radii: [0.051, 0.038], stretch: [0.94, 1, 1.08], paint: hair, bulk: 0.25, unless: [bald]}
  - {at: neck, from: [0, 0.07, -0.014], to: [0, -0.045, -0.034], radii: [0.05, 0.04], stretch: [1.1, 1, 0.85], paint: hair, loose: 0.2, bulk: 0.2, when: [long_hair]}
  - {at: neck, from: [0, 0.09, -0.058], to: [0, 0.02, -0.078], radii: [0.023, 0.012], paint: hair, loose: 0.3, bulk: 0, when: [tied_hair]}
  - {at: neck, from: [0, 0.088, -0.001], radii: [0.056, 0.056], stretch: [0.95, 0.9, 1.1], paint: gear, bulk: 0.2, when: [cap]}
  - {at: neck, from: [0, 0.086, -0.006], to: [0, 0.05, -0.02], radii: [0.056, 0.046], stretch: [1, 1, 1.05], paint: hair, loose: 0.2, bulk: 0.2, when: [full_hair]}
  - {at: neck, from: [0, 0.086, -0.008], radii: [0.063, 0.063], stretch: [0.98, 0.95, 1.1], paint: gear, loose: 0.2, bulk: 0.1, when: [helmet]}
  # Bare trunk
  - {at: waist, from: [0, 0.118, 0.002], to: [0, 0, 0.004], radii: [0.064, 0.055], stretch: [1.38, 1, 0.98], paint: skin, bulk: 0.8, when: [bare_chest]}
  - {at: pelvis, from: [0, 0.11, 0.004], to: [0, 0.04, 0], radii: [0.055, 0.056], stretch: [1.38, 1, 0.98], paint: skin, bulk: 0.8, when: [bare_chest]}
  - {at: waist, from: [0.038, 0.118, 0.037], radii: [0.034, 0.034], stretch: [1.25, 1, 0.95], paint: skin, bulk: 0.8, both: true, when: [bare_chest]}
  - {at: waist, from: [0.046, 0.11, 0.066], radii: [0.005, 0.005], paint: lips, both: true, when: [bare_chest]}
  - {at: waist, from: [0.036, 0.13, -0.028], to: [0.02, 0.02, -0.026], radii: [0.036, 0.026], paint: skin, bulk: 0.8, both: true, when: [bare_chest]}
  - {at: waist, from: [0.062, 0.13, -0.012], to: [0.036, 0.03, -0.01], radii: [0.04, 0.034], paint: skin, bulk: 0.8, both: true, when: [bare_chest], unless: [slight]}
  - {at: waist, from: [0.016, 0.062, 0.04], to: [0.014, -0.03, 0.04], radii: [0.024, 0.023], paint: skin, bulk: 1.2, both: true, when: [bare_chest], unless: [slight]}
  - {at: left_collar, from: [0, 0.018, -0.01], to: [0.08, -0.004, -0.002], radii: [0.027, 0.027], paint: skin, when: [bare_chest, vest]}
  # Clothed trunk
  - {at: waist, from: [0, 0.12, 0.002], to: [0, 0, 0.004], radii: [0.066, 0.057], stretch: [1.36, 1, 1], paint: top, loose: 0.12, bulk: 0.8, unless: [bare_chest]}
  - {at: pelvis, from: [0, 0.11, 0.004], to: [0, 0.065, 0.002], radii: [0.057, 0.058], stretch: [1.36, 1, 1], paint: top, loose: 0.12, bulk: 0.8, when: [tucked], unless: [bare_chest]}
  - {at: pelvis, from: [0, 0.11, 0.004], to: [0, -0.012, 0], radii: [0.059, 0.07], stretch: [1.4, 0.55, 1.04], paint: top, loose: 0.12, bulk: 0.8, when: [untucked], unless: [bare_chest]}
  - {at: pelvis, from: [0, 0.12, 0.004], to: [0, -0.07, 0], radii: [0.064, 0.078], stretch: [1.4, 0.4, 1.05], paint: top, loose: 0.12, bulk: 0.7, when: [coat], unless: [bare_chest]}
  - {at: waist, from: [0, 0.115, -0.002], to: [0, 0, 0.002], radii: [0.074, 0.072], stretch: [1.32, 0.8, 1.05], paint: top, loose: 0.15, bulk: 0.6, when: [padded], unless: [bare_chest, vest]}
  - {at: pelvis, from: [0, 0.11, 0.002], to: [0, -0.025, 0], radii: [0.072, 0.076], stretch: [1.34, 0.5, 1.05], paint: top, loose: 0.15, bulk: 0.6, when: [padded], unless: [bare_chest, vest]}
  - {at: chest, from: [0, 0.018, -0.04], to: [0, -0.03, -0.06], radii: [0.042, 0.03], stretch: [1.35, 1, 1], paint: top, loose: 0.25, bulk: 0.4, when: [hood], unless: [bare_chest, vest]}
  - {at: left_collar, from: [0.006, 0.015, -0.01], to: [0.082, -0.004, -0.002], radii: [0.029, 0.031], paint: top, loose: 0.12, unless: [bare_chest, vest]}
  - {at: waist, from: [0.034, 0.102, 0.048], radii: [0.035, 0.035], stretch: [1.1, 1, 1], paint: top, both: true, when: [bust], unless: [bare_chest]}
  - {at: waist, from: [0, 0.0, 0.016], radii: [0.066, 0.066], stretch: [1.25, 1.25, 1], paint: top, when: [belly], unless: [bare_chest]}
  - {at: waist, from: [0, 0.115, 0.034], to: [0, 0.06, 0.031], radii: [0.04, 0.038], stretch: [1.35, 1, 1], paint: print, loose: 0.2, when: [print], unless: [bare_chest]}
  - {at: waist, from: [0, 0.14, 0.044], to: [0, -0.06, 0.046], radii: [0.026, 0.024], paint: gear, loose: 0.3, bulk: 1.4, when: [open_front], unless: [bare_chest]}
  - {at: chest, from: [0, 0.002, 0.014], to: [0, -0.036, 0.042], radii: [0.03, 0.019], paint: skin, when: [low_neck]}
  - {at: chest, from: [0, 0.024, -0.012], radii: [0.039, 0.039], stretch: [1.1, 0.65, 1], paint: top, loose: 0.3, when: [collar], unless: [bare_chest]}
  - {at: waist, from: [0, 0.11, -0.085], to: [0, 0.01, -0.085], radii: [0.045, 0.05], stretch: [1.4, 1, 0.9], paint: gear, when: [backpack]}
  # Arms
  - {at: left_shoulder, from: [0, -0.008, 0], to: [0, -0.163, 0], radii: [0.03, 0.02], paint: skin, unless: [long_sleeves, rolled_sleeves]}
  - {at: left_shoulder, from: [0, -0.006, 0], to: [0, -0.085, 0], radii: [0.033, 0.031], stretch: [1, 0.7, 1], paint: sleeves, loose: 0.22, when: [short_sleeves]}
  - {at: left_shoulder, from: [0, -0.006, 0], to: [0, -0.163, 0], radii: [0.031, 0.024], paint: sleeves, loose: 0.25, when: [long_sleeves, rolled_sleeves]}
  - {at: left_shoulder, from: [0.004, -0.012, 0], to: [0.006, -0.05, 0], radii: [0.035, 0.027], paint: skin, when: [muscular], unless: [long_sleeves, rolled_sleeves, short_sleeves]}
  - {at: left_shoulder, from: [0, -0.075, 0.002], to: [0, -0.115, 0.004], radii: [0.028, 0.026], stretch: [0.95, 1, 1.12], paint: skin, when: [muscular], unless: [long_sleeves, rolled_sleeves]}
  - {at: left_elbow, from: [0, -0.022, 0], to: [0, -0.146, 0], radii: [0.0225, 0.0135], paint: skin}
  - {at: left_elbow, to: [0, -0.128, 0], radii: [0.025, 0.018], paint: sleeves, loose: 0.25, when: [long_sleeves]}
  - {at: left_shoulder, from: [0, -0.008, 0], to: [0, -0.163, 0], radii: [0.037, 0.031], paint: sleeves, loose: 0.2, bulk: 0.6, when: [padded], unless: [bare_chest, vest]}
  - {at: left_elbow, to: [0, -0.128, 0], radii: [0.031, 0.023], paint: sleeves, loose: 0.2, bulk: 0.6, when: [padded], unless: [bare_chest, vest, short_sleeves, rolled_sleeves]}
  - {at: left_shoulder, from: [0.029, -0.01, 0], to: [0.022, -0.16, 0], radii: [0.008, 0.008], paint: gear, bulk: 2.5, when: [piping], unless: [bare_chest, vest, short_sleeves]}
  - {at: left_elbow, to: [0, -0.04, 0], radii: [0.025, 0.024], paint: sleeves, loose: 0.25, when: [rolled_sleeves]}
  - {at: left_wrist, from: [0, -0.018, 0], to: [0, -0.044, 0], radii: [0.018, 0.023], stretch: [0.55, 1, 1], paint: hands, bulk: 0.4, unless: [fists]}
  - {at: left_wrist, from: [0, -0.052, 0.016], to: [-0.006, -0.096, 0.03], radii: [0.0062, 0.0045], paint: hands, bulk: 0.4, when: [spread_hands]}
  - {at: left_wrist, from: [0, -0.056, 0.005], to: [-0.008, -0.106, 0.008], radii: [0.0062, 0.0045], paint: hands, bulk: 0.4, when: [spread_hands]}
  - {at: left_wrist, from: [0, -0.055, -0.006], to: [-0.01, -0.1, -0.014], radii: [0.006, 0.0045], paint: hands, bulk: 0.4, when: [spread_hands]}
  - {at: left_wrist, from: [0, -0.05, -0.016], to: [-0.008, -0.083, -0.033], radii: [0.0055, 0.004], paint: hands, bulk: 0.4, when: [spread_hands]}
  - {at: left_wrist, from: [0, -0.018, 0.014], to: [-0.006, -0.048, 0.05], radii: [0.009, 0.0055], paint: hands, bulk: 0.4, when: [spread_hands]}
  - {at: left_wrist, from: [0, -0.055, 0.012], to: [-0.006, -0.096, 0.017], radii: [0.008, 0.005], paint: hands, bulk: 0.4, when: [open_hands]}
  - {at: left_wrist, from: [0, -0.055, 0], to: [-0.008, -0.1, 0], radii: [0.008, 0.006], paint: hands, bulk: 0.4, when: [open_hands]}
  - {at: left_wrist, from: [0, -0.055, -0.012], to: [-0.008, -0.09, -0.016], radii: [0.008, 0.005], paint: hands, bulk: 0.4, when: [open_hands]}
  - {at: left_wrist, from: [-0.004, -0.02, 0.014], to: [-0.01, -0.054, 0.034], radii: [0.009, 0.006], paint: hands, bulk: 0.4, when: [open_hands]}
  - {at: left_wrist, from: [0, -0.015, 0], to: [-0.005, -0.043, 0.002], radii: [0.016, 0.023], stretch: [0.85, 1, 1], paint: hands, bulk: 0.4, when: [fists]}
  - {at: right_wrist, from: [0, -0.04, -0.04], to: [0, -0.14, 0.3], radii: [0.008, 0.012], paint: gear, loose: 0.8, when: [stick, racket]}
  - {at: right_wrist, from: [0, -0.14, 0.3], radii: [0.06, 0.06], stretch: [0.12, 1, 1.3], paint: gear, loose: 0.3, bulk: 0, when: [racket]}
  - {at: right_wrist, from: [-0.07, -0.05, 0], radii: [0.04, 0.04], paint: gear, loose: 0.7, bulk: 0, when: [ball]}
  - {at: left_wrist, from: [0, -0.045, -0.05], to: [0, -0.045, 0.05], radii: [0.022, 0.022], paint: gear, loose: 0.5, bulk: 0, when: [weights]}
  - {at: right_wrist, from: [0, -0.12, 0], to: [0, -0.2, 0], radii: [0.06, 0.07], stretch: [0.45, 0.4, 1.2], paint: gear, loose: 0.4, bulk: 0, when: [bag]}
  - {at: right_wrist, from: [-0.018, -0.05, -0.02], to: [-0.018, -0.05, 0.06], radii: [0.017, 0.014], paint: gear, loose: 0.4, bulk: 0, when: [flask]}
  - {at: left_elbow, from: [0, -0.134, 0], radii: [0.019, 0.019], stretch: [1, 0.6, 1], paint: gear, when: [band]}
  # Hips and legs
  - {at: pelvis, from: [0, 0.03, 0], to: [0, -0.008, -0.006], radii: [0.058, 0.062], stretch: [1.42, 0.8, 1], paint: bottom, bulk: 0.8}
  - {at: pelvis, from: [0.038, -0.016, -0.026], radii: [0.046, 0.046], paint: bottom, bulk: 0.8, both: true}
  - {at: pelvis, from: [0, 0.04, 0], to: [0, -0.19, 0.01], radii: [0.064, 0.098], stretch: [1.3, 0.25, 1], paint: bottom, loose: 0.2, bulk: 0.5, when: [skirt]}
  - {at: pelvis, from: [0, 0.04, 0], to: [0, -0.38, 0.01], radii: [0.066, 0.11], stretch: [1.3, 0.2, 1], paint: bottom, loose: 0.2, bulk: 0.5, when: [gown]}
  - {at: pelvis, from: [0, 0.056, 0.002], radii: [0.063, 0.063], stretch: [1.38, 0.35, 1.02], paint: gear, bulk: 0.8, when: [belt]}
  - {at: left_hip, from: [0.04, -0.01, 0], to: [0.03, -0.24, 0], radii: [0.009, 0.009], paint: gear, bulk: 2.5, when: [piping], unless: [shorts, briefs, skirt, gown]}
  - {at: left_hip, from: [-0.004, -0.015, 0], to: [0, -0.242, 0], radii: [0.045, 0.028], paint: skin, bulk: 0.8, when: [shorts, briefs, skirt, gown]}
  - {at: left_hip, from: [-0.004, -0.005, 0], to: [0, -0.14, 0], radii: [0.048, 0.042], stretch: [1, 0.5, 1], paint: bottom, loose: 0.15, bulk: 0.8, when: [shorts]}
  - {at: left_hip, from: [-0.004, -0.005, 0], to: [0, -0.04, 0], radii: [0.048, 0.047], stretch: [1, 0.6, 1], paint: bottom, bulk: 0.8, when: [briefs]}
  - {at: left_hip, from: [-0.005, -0.01, 0], to: [0, -0.242, 0], radii: [0.046, 0.029], paint: bottom, bulk: 0.8, when: [leggings]}
  - {at: left_hip, from: [-0.006, -0.01, 0], to: [0, -0.242, 0], radii: [0.047, 0.034], paint: bottom, loose: 0.12, bulk: 0.7, when: [trousers, wide_trousers]}
  - {at: left_knee, to: [0, -0.07, -0.007], radii: [0.028, 0.031], paint: skin, bulk: 0.8, when: [shorts, briefs, skirt, gown]}
  - {at: left_knee, from: [0, -0.07, -0.007], to: [0, -0.232, 0], radii: [0.031, 0.017], paint: skin, bulk: 0.8, when: [shorts, briefs, skirt, gown]}
  - {at: left_knee, from: [0, -0.035, -0.004], to: [0, -0.21, 0], radii: [0.032, 0.019], paint: bottom, bulk: 0.8, when: [leggings]}
  - {at: left_knee, to: [0, -0.22, 0], radii: [0.034, 0.026], paint: bottom, loose: 0.15, bulk: 0.7, when: [trousers]}
  - {at: left_knee, to: [0, -0.232, 0], radii: [0.036, 0.036], stretch: [1, 0.5, 1], paint: bottom, loose: 0.2, bulk: 0.7, when: [wide_trousers]}
  - {at: left_knee, from: [0, -0.19, -0.002], to: [0, -0.236, 0], radii: [0.022, 0.019], paint: socks, bulk: 0.8}
  - {at: left_knee, from: [0, -0.06, -0.006], to: [0, -0.23, 0], radii: [0.033, 0.02], stretch: [1, 0.5, 1], paint: socks, bulk: 0.8, when: [long_socks]}
  - {at: left_knee, from: [0, -0.12, -0.003], to: [0, -0.236, 0], radii: [0.036, 0.029], stretch: [1, 0.4, 1], paint: shoes, loose: 0.15, bulk: 0.5, when: [boots]}
  - {at: left_ankle, from: [0, -0.029, -0.008], to: [0, -0.04, 0.088], radii: [0.025, 0.016], stretch: [1.1, 1, 1], paint: shoes, loose: 0.2, bulk: 0.3}
