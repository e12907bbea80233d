# The thesis's tree. A point is a weighted mean of joints, and every joint is a point too.
# A subpose has exactly one point in common with its parent, which is listed before it.
skeleton:
  joints: [left_shoulder, right_shoulder, left_elbow, right_elbow, left_wrist, right_wrist]
  bones: [[left_shoulder, right_shoulder], [left_shoulder, left_elbow], [left_elbow, left_wrist],
          [right_shoulder, right_elbow], [right_elbow, right_wrist]]
  mirror_pairs: [[left_shoulder, right_shoulder], [left_elbow, right_elbow], [left_wrist, right_wrist]]

points:
  between_shoulders: {left_shoulder: 1, right_shoulder: 1}
  left_upper_arm: {left_shoulder: 1, left_elbow: 2}
  left_forearm: {left_elbow: 2, left_wrist: 1}
  right_upper_arm: {right_shoulder: 1, right_elbow: 2}
  right_forearm: {right_elbow: 2, right_wrist: 1}

subposes:
  shoulders: {points: [left_shoulder, between_shoulders, right_shoulder]}
  left_upper_arm: {points: [left_shoulder, left_upper_arm], parent: shoulders}
  left_elbow: {points: [left_upper_arm, left_elbow, left_forearm], parent: left_upper_arm}
  left_forearm: {points: [left_forearm, left_wrist], parent: left_elbow}
  right_upper_arm: {points: [right_shoulder, right_upper_arm], parent: shoulders}
  right_elbow: {points: [right_upper_arm, right_elbow, right_forearm], parent: right_upper_arm}
  right_forearm: {points: [right_forearm, right_wrist], parent: right_elbow}
