# The nodes' own parameters. To change them, give a copy as `parameters:=FILE` or `--parameters`.
# What concerns the robot, limits included, is in the task file.
vive:
  ros__parameters:
    hand: right
    rate: 100.0  # Hz

keyboard:
  ros__parameters:
    step: 0.01  # m for a key; up and down go half as far

trainer:
  ros__parameters:
    device: cpu

demonstrator:
  ros__parameters:
    takes: 10
