# How the controller's latest dab is going. Latched on dab_execution.

# The sample's id, and a number that tells two runs of one sample apart.
string id
uint64 run

# approach, reach, search, press, leave or retreat; at the end, done or stopped.
string phase

# From 0 to 1.
float64 progress

# N with which the tool presses down.
float64 force

# Why the dab was stopped or, once it is done, what it reached.
string message

Reached reached
