"""Kinematics, camera projection, and contact force from efforts."""
