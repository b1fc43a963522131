# What the simulator knows and a real robot would not. 100 Hz on /sim/truth.

# The stamp is that of the joint states. Places are in m, in the task's base frame.
std_msgs/Header header

# N with which the sponge presses down.
float64 force

# The middle of the sponge's face.
geometry_msgs/Point place

# The middle of the landmark's foot.
geometry_msgs/Point landmark

# Whether the sponge touches the landmark or another thing on the table.
bool struck

# Whether the watchdog has the arm, for want of commands.
bool resting
