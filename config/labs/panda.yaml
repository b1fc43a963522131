# A Franka Panda on a pedestal at a table with a red cube.
table_height: -0.05
home:
  panda_joint1: -0.709
  panda_joint2: 0.234
  panda_joint3: 0.0
  panda_joint4: -2.203
  panda_joint5: 0.0
  panda_joint6: 2.437
  panda_joint7: -0.709

landmark: {shape: cube, colour: [0.8, 0.08, 0.08], size: 0.05}
landmark_area: [[0.49, -0.1], [0.59, 0.1]]
picture: [640, 480]
field_of_view: 42.5

factors:
  sideways: {range: [-0.14, 0.14], words: [right, left]}
  forward: {range: [-0.1, 0.1], words: [front, behind]}
  force: {range: [3.0, 17.0], words: [soft, hard]}
  hold: {range: [0.4, 2.0], words: [short, long]}
  rise: {range: [0.25, 1.25], words: [quick, slow]}

mass_scale: 1.02
