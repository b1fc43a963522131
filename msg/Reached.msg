# What a press came to, as the controller felt it. All zero if there was no press.

# The tool on the plateau; m, in the task's base frame.
geometry_msgs/Point place

# N, on the plateau: from the wrench topic if the task has one, or else from the joints.
float64 force

# s from the touch to the plateau, and on the plateau.
float64 rise
float64 hold
