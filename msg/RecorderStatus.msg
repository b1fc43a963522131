# Where the recorder stands. Latched, and published whenever it changes.

# Whether a take is running.
bool recording
# Whether a take can start. If not, `message` names the topic that is missing or wrong.
bool ready
# The label of the running or the next take; empty for none.
string word
# The word that has the fewest takes.
string suggestion
# The task's words, and how many takes each has.
string[] words
uint32[] counts
# The takes in the data set.
uint32 takes
# The latest news, for a person to read.
string message
