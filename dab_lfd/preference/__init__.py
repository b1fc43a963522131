"""Which paths a teacher prefers, and why."""
