# The upper body's tree, carried on through the trunk to the legs.
skeleton:
  joints: [left_shoulder, right_shoulder, left_elbow, right_elbow, left_wrist, right_wrist,
           left_hip, right_hip, left_knee, right_knee, left_ankle, right_ankle]
  bones: [[left_shoulder, right_shoulder], [left_shoulder, left_elbow], [left_elbow, left_wrist],
          [right_shoulder, right_elbow], [right_elbow, right_wrist],
          [left_shoulder, left_hip], [left_hip, left_knee], [left_knee, left_ankle],
          [right_shoulder, right_hip], [right_hip, right_knee], [right_knee, right_ankle]]
  mirror_pairs: [[left_shoulder, right_shoulder], [left_elbow, right_elbow], [left_wrist, right_wrist],
                 [left_hip, right_hip], [left_knee, right_knee], [left_ankle, right_ankle]]

points:
  between_shoulders: {left_shoulder: 1, right_shoulder: 1}
  waist: {left_shoulder: 1, right_shoulder: 1, left_hip: 1, right_hip: 1}
  left_upper_arm: {left_shoulder: 1, left_elbow: 2}
  left_forearm: {left_elbow: 2, left_wrist: 1}
  right_upper_arm: {right_shoulder: 1, right_elbow: 2}
  right_forearm: {right_elbow: 2, right_wrist: 1}
  left_thigh: {left_hip: 1, left_knee: 2}
  left_shin: {left_knee: 2, left_ankle: 1}
  right_thigh: {right_hip: 1, right_knee: 2}
  right_shin: {right_knee: 2, right_ankle: 1}

subposes:
  shoulders: {points: [left_shoulder, between_shoulders, right_shoulder]}
  left_upper_arm: {points: [left_shoulder, left_upper_arm], parent: shoulders}
  left_elbow: {points: [left_upper_arm, left_elbow, left_forearm], parent: left_upper_arm}
  left_forearm: {points: [left_forearm, left_wrist], parent: left_elbow}
  right_upper_arm: {points: [right_shoulder, right_upper_arm], parent: shoulders}
  right_elbow: {points: [right_upper_arm, right_elbow, right_forearm], parent: right_upper_arm}
  right_forearm: {points: [right_forearm, right_wrist], parent: right_elbow}
  chest: {points: [between_shoulders, waist], parent: shoulders}
  hips: {points: [waist, left_hip, right_hip], parent: chest}
  left_thigh: {points: [left_hip, left_thigh], parent: hips}
  left_knee: {points: [left_thigh, left_knee, left_shin], parent: left_thigh}
  left_shin: {points: [left_shin, left_ankle], parent: left_knee}
  right_thigh: {points: [right_hip, right_thigh], parent: hips}
  right_knee: {points: [right_thigh, right_knee, right_shin], parent: right_thigh}
  right_shin: {points: [right_shin, right_ankle], parent: right_knee}
