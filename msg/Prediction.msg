# One sample's id, and what it is expected to do.

# Names the sample for the execute_dab action.
string id

# Three lists of one length, such as "force", 5.2, "N".
string[] measures
float64[] values
string[] units
