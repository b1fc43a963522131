# The default task: a PR2 dabs a table with a sponge, near a landmark.
joints:
  - r_shoulder_pan_joint
  - r_shoulder_lift_joint
  - r_upper_arm_roll_joint
  - r_elbow_flex_joint
  - r_forearm_roll_joint
  - r_wrist_flex_joint
  - r_wrist_roll_joint

topics:
  joint_states: /joint_states
  image: /kinect2/qhd/image_color_rect
  camera_info: /kinect2/qhd/camera_info
  command: /r_arm_effort_controller/commands

robot:
  urdf: pr2.urdf
  base_frame: base_link
  tool_frame: sponge_tip
  camera_frame: head_mount_kinect2_rgb_optical_frame
  compensates_gravity: true  # Springs carry the arm.
  posture: {torso_lift_joint: 0.2, head_pan_joint: -0.1, head_tilt_joint: 1.2}

effort: torque

groups:
  sideways: [left, right]
  forward: [front, behind]
  force: [soft, hard]
  hold: [short, long]
  rise: [slow, quick]

synonyms:
  behind: [back, beyond]
  soft: [softly, gentle, gently, light, lightly]
  hard: [firm, firmly, strong, strongly]
  short: [shortly, brief, briefly]
  slow: [slowly]
  quick: [quickly, fast, rapid, rapidly]

fillers: [a, an, and, at, but, cube, dab, for, hold, in, it, landmark, of, on, please, press,
          side, sponge, table, the, time, to, touch, with]

limits:
  force: 30.0
  tool_speed: 1.0
  workspace: [[0.2, -1.0, 0.25], [1.1, 0.6, 1.5]]  # Before the body, and above the base.
