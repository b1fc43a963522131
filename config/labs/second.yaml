# Another PR2 in another room. It checks results, so tune nothing on it.
table_height: 0.74
posture: {torso_lift_joint: 0.28, head_pan_joint: -0.3, head_tilt_joint: 1.08}
home:
  r_shoulder_pan_joint: -1.096
  r_shoulder_lift_joint: 0.012
  r_upper_arm_roll_joint: -1.2
  r_elbow_flex_joint: -1.459
  r_forearm_roll_joint: -1.627
  r_wrist_flex_joint: -1.938
  r_wrist_roll_joint: 0.35

landmark: {shape: cup, colour: [0.1, 0.25, 0.8], size: 0.065}
landmark_area: [[0.51, -0.32], [0.59, -0.1]]
distractors:
  - {shape: ball, colour: [0.15, 0.6, 0.2], size: 0.06}
  - {shape: cube, colour: [0.9, 0.45, 0.1], size: 0.04}
  - {shape: plate, colour: [0.95, 0.95, 0.92], size: 0.17}
  - {shape: knife, colour: [0.75, 0.77, 0.8], size: 0.2}
table_colour: [0.62, 0.66, 0.62]
light: [0.5, 1.25]
field_of_view: 50.0

factors:
  sideways: {range: [-0.16, 0.16], words: [right, left], gap: 0.25}
  forward: {range: [-0.11, 0.11], words: [front, behind], gap: 0.25}
  force: {range: [5.0, 24.0], words: [soft, hard], gap: 0.25}
  hold: {range: [0.3, 1.3], words: [short, long], gap: 0.25}
  rise: {range: [0.2, 0.9], words: [quick, slow], gap: 0.25}
pace: 1.3

contact_stiffness: 4500.0
joint_friction: 0.45
mass_scale: 1.2
damping_scale: 0.7
residue: -0.03
effort_noise: 0.08
