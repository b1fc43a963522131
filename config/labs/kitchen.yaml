# The main lab with a knife in the arm's way, and a plate: for path preferences.
like: main
landmark_area: [[0.5, -0.16], [0.59, -0.07]]
distractors:
  - {shape: knife, colour: [0.8, 0.8, 0.85], size: 0.2, place: [0.52, -0.35, 0.0]}
  - {shape: plate, colour: [0.95, 0.95, 0.95], size: 0.18, place: [0.85, 0.1, 0.0]}
