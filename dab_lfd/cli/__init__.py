"""The dab-lfd command."""
