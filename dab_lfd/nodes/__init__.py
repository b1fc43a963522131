"""Thin rclpy nodes. No other code imports ROS."""
