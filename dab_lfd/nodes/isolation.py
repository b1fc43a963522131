"""Keeps a simulation away from real robots, and from other simulations.

The simulator speaks the real robot's topics, so on ROS's defaults a simulated run would send its
torques to any robot on the subnet.
"""

import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from dab_lfd.errors import SetupError

FAST_DDS = ("FASTRTPS_", "FASTDDS_")
"""How the variables begin that configure Fast DDS."""

WAYS_OUT = (
    *FAST_DDS,
    "CYCLONEDDS_",
    "NDDS_",
    "ZENOH_",
    "RMW_",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
    "ROS_SUPER_CLIENT",
    "ROS2_EASY_MODE",
)
# Their ports lie above Linux's ephemeral range, and labs rarely count this high.
_DOMAINS = range(215, 233)


@contextmanager
def isolated() -> Iterator[str]:
    """For a while, keep this process and its children on localhost and on an unused domain.

    Yields the shell command that joins them.
    """
    with ExitStack() as cleanup:
        domain = _claim_domain(cleanup)
        settings = {
            "ROS_DOMAIN_ID": str(domain),
            "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
            "SKIP_DEFAULT_XML_FILE": "1",  # Fast DDS's profile in the working directory.
        }
        dropped = sorted(name for name in os.environ if name.startswith(WAYS_OUT))
        for name in [*dropped, *settings]:
            if name in os.environ:
                cleanup.callback(os.environ.__setitem__, name, os.environ.pop(name))
        for name, value in settings.items():
            os.environ[name] = value
            cleanup.callback(os.environ.pop, name, None)
        exports = " ".join(f"{name}={value}" for name, value in settings.items())
        yield f"unset {' '.join(dropped)}; " * bool(dropped) + f"export {exports}"


def _claim_domain(cleanup: ExitStack) -> int:
    usual = os.environ.get("ROS_DOMAIN_ID", "").strip()
    # Starting somewhere else each time makes it rare to meet a shell that joined an earlier run.
    for domain in sorted(_DOMAINS, key=lambda domain: (domain + os.getpid()) % len(_DOMAINS)):
        # An abstract socket is a lock that no crash can leave behind.
        lock = cleanup.enter_context(socket.socket(socket.AF_UNIX))
        try:
            _probe_ports(domain)
            if str(domain) != usual:
                lock.bind(f"\0dab_lfd/domain/{domain}")
                return domain
        except OSError:
            continue
    raise SetupError(
        f"ROS domains {_DOMAINS[0]} to {_DOMAINS[-1]} are all in use. End another simulation."
    )


def _probe_ports(domain: int) -> None:
    """Raise if a node on this machine holds one of the domain's discovery ports."""
    for participant in range(32):
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 7410 + 250 * domain + 2 * participant))
