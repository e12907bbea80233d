# The paper's template, in pixels of a 256 x 256 crop with y down. Angles are in radians.
# The figure faces the camera, so its own right is on the picture's left.
# `coarse` and `fine` number the matrices that move a part in the two steps of coarse-to-fine.
parts:
  core:            {centre: [128, 120], along: 25.6,  across: 15.36, angle: 1.5708,  anchors: [[128, 144], [128, 80], [128, 68]], coarse: 0}
  right_pelvis:    {centre: [120, 152], along: 7.68,  across: 6.4,   angle: -0.9,    anchors: [[128, 144], [116, 144]], coarse: 1}
  left_pelvis:     {centre: [136, 152], along: 7.68,  across: 6.4,   angle: 0.9,     anchors: [[128, 144], [140, 144]], coarse: 2}
  right_thigh:     {centre: [108, 172], along: 10.24, across: 6.4,   angle: -1.1,    anchors: [[116, 144], [100, 184]], coarse: 3}
  left_thigh:      {centre: [148, 172], along: 10.24, across: 6.4,   angle: 1.1,     anchors: [[140, 144], [156, 184]], coarse: 4}
  right_shin:      {centre: [100, 196], along: 12.8,  across: 6.4,   angle: 1.5708,  anchors: [[100, 184], [100, 208]], coarse: 5}
  left_shin:       {centre: [156, 196], along: 12.8,  across: 6.4,   angle: -1.5708, anchors: [[156, 184], [156, 208]], coarse: 6}
  right_collar:    {centre: [120, 80],  along: 10.24, across: 6.4,   angle: 0,       anchors: [[128, 80], [112, 80]], coarse: 7}
  left_collar:     {centre: [136, 80],  along: 10.24, across: 6.4,   angle: 0,       anchors: [[128, 80], [144, 80]], coarse: 8}
  right_upper_arm: {centre: [96, 80],   along: 10.24, across: 6.4,   angle: 0,       anchors: [[112, 80], [88, 80]], coarse: 9, fine: 14}
  left_upper_arm:  {centre: [160, 80],  along: 10.24, across: 6.4,   angle: 0,       anchors: [[144, 80], [168, 80]], coarse: 10, fine: 17}
  right_forearm:   {centre: [72, 80],   along: 10.24, across: 6.4,   angle: 0,       anchors: [[88, 80], [68, 80]], coarse: 9, fine: 15}
  left_forearm:    {centre: [184, 80],  along: 10.24, across: 6.4,   angle: 0,       anchors: [[168, 80], [188, 80]], coarse: 10, fine: 18}
  right_foot:      {centre: [100, 220], along: 5.12,  across: 5.12,  angle: 0,       anchors: [[100, 208]], coarse: 11}
  left_foot:       {centre: [156, 220], along: 5.12,  across: 5.12,  angle: 0,       anchors: [[156, 208]], coarse: 12}
  right_hand:      {centre: [56, 80],   along: 6.4,   across: 5.12,  angle: 0,       anchors: [[68, 80]], coarse: 9, fine: 16}
  left_hand:       {centre: [200, 80],  along: 6.4,   across: 5.12,  angle: 0,       anchors: [[188, 80]], coarse: 10, fine: 19}
  head:            {centre: [128, 52],  along: 8.96,  across: 12.8,  angle: 0,       anchors: [[128, 68]], coarse: 13}

# What the arms-down template changes. It is slightly asymmetric, as published.
arms_down:
  right_upper_arm: {centre: [100, 93],  angle: -1.0471976, anchors: [[112, 80], [93, 102]]}
  left_upper_arm:  {centre: [156, 93],  angle: 1.0471976,  anchors: [[144, 80], [160, 102]]}
  right_forearm:   {centre: [90, 118],  angle: -1.3962634, anchors: [[93, 102], [86, 127]]}
  left_forearm:    {centre: [165, 118], angle: 1.3962634,  anchors: [[160, 102], [167, 127]]}
  right_hand:      {centre: [87, 138],  angle: -1.3962634, anchors: [[86, 127]]}
  left_hand:       {centre: [170, 138], angle: 1.3962634,  anchors: [[167, 127]]}

# A joint is the mean of these anchors (part.number). Each later anchor should meet the first.
joints:
  pelvis: [core.0, right_pelvis.0, left_pelvis.0]
  chest: [core.1, right_collar.0, left_collar.0]
  neck: [core.2, head.0]
  left_shoulder: [left_collar.1, left_upper_arm.0]
  right_shoulder: [right_collar.1, right_upper_arm.0]
  left_elbow: [left_upper_arm.1, left_forearm.0]
  right_elbow: [right_upper_arm.1, right_forearm.0]
  left_wrist: [left_forearm.1, left_hand.0]
  right_wrist: [right_forearm.1, right_hand.0]
  left_hip: [left_pelvis.1, left_thigh.0]
  right_hip: [right_pelvis.1, right_thigh.0]
  left_knee: [left_thigh.1, left_shin.0]
  right_knee: [right_thigh.1, right_shin.0]
  left_ankle: [left_shin.1, left_foot.0]
  right_ankle: [right_shin.1, right_foot.0]
