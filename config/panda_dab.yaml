# A Franka Panda dabs a table with a sponge. Its controller does not carry its weight.
joints:
  - panda_joint1
  - panda_joint2
  - panda_joint3
  - panda_joint4
  - panda_joint5
  - panda_joint6
  - panda_joint7

topics:
  joint_states: /joint_states
  image: /camera/color/image_rect
  camera_info: /camera/color/camera_info
  command: /panda_effort_controller/commands

robot:
  urdf: panda.urdf
  base_frame: panda_link0
  tool_frame: sponge_tip
  camera_frame: camera_optical_frame
  compensates_gravity: false

effort: torque

groups:
  sideways: [left, right]
  forward: [front, behind]
  force: [soft, hard]
  hold: [short, long]
  rise: [slow, quick]

synonyms:
  behind: [back, beyond]
  soft: [softly, gentle, gently]
  hard: [firm, firmly]
  slow: [slowly]
  quick: [quickly, fast]

fillers: [and, cube, dab, of, press, the, to]

limits:
  force: 30.0
  tool_speed: 1.0
  workspace: [[0.2, -0.7, -0.15], [0.9, 0.7, 0.8]]

lab: panda
