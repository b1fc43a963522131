"""ROS's times as numbers."""

from builtin_interfaces.msg import Duration, Time


def seconds_of(time: Time | Duration) -> float:
    """A stamp or a duration; s."""
    return time.sec + time.nanosec / 1e9
