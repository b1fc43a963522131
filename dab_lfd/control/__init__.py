"""Control laws, safety limits and the teleoperation mapping."""
