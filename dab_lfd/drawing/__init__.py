"""Samples as people see them: paths in the camera's picture, and force curves."""
