# The default lab: a PR2 at a table with a red cube. docs/simulator.md explains each key.
table_height: 0.65
home:
  r_shoulder_pan_joint: -1.014
  r_shoulder_lift_joint: -0.127
  r_upper_arm_roll_joint: -1.4
  r_elbow_flex_joint: -1.418
  r_forearm_roll_joint: -1.469
  r_wrist_flex_joint: -1.758
  r_wrist_roll_joint: 0.424

landmark: {shape: cube, colour: [0.8, 0.08, 0.08], size: 0.05}
landmark_area: [[0.49, -0.27], [0.59, -0.07]]

factors:
  sideways: {range: [-0.14, 0.14], words: [right, left]}
  forward: {range: [-0.1, 0.1], words: [front, behind]}
  force: {range: [3.0, 17.0], words: [soft, hard]}
  hold: {range: [0.4, 2.0], words: [short, long]}
  rise: {range: [0.25, 1.25], words: [quick, slow]}
