"""The simulated lab and its scripted demonstrator."""
