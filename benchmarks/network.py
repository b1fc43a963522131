"""Cut the link between the robot's machine and the generator's in the middle of a dab.

    python benchmarks/network.py MODEL

The machines are two network namespaces with a veth pair between them. They are made for this run,
without privileges, and have no route to anything else. Needs `unshare`, `nsenter` and `ip`.
"""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dab_lfd.cli.output import print_table
from dab_lfd.msg import Execution, Truth
from dab_lfd.nodes.isolation import WAYS_OUT
from dab_lfd.nodes.processes import Program
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.srv import GenerateDab

sys.path.append(str(Path(__file__).parents[1] / "test"))

from ros_helpers import probing, running

# When to cut, and for how many s. DDS forgets a peer after 20.
CUTS = [(None, 0), ("reach", 2), ("press", 5), ("press", 30)]
# A machine has shared memory of its own; DDS must not find a way round the link.
BOOT = "mount -t tmpfs tmpfs /dev/shm && ip link set lo up"
INSIDE = "DAB_LFD_IN_NAMESPACE"


def shell(command):
    subprocess.run(["sh", "-c", command], check=True)


@contextmanager
def process(*command, **options):
    with subprocess.Popen(command, **options) as started:
        try:
            yield started
        finally:
            started.terminate()


@contextmanager
def second_machine():
    """Yields the words that run a command there."""
    boot = ["unshare", "--net", "--mount", "sh", "-c", f"{BOOT} && echo up && exec cat"]
    with process(*boot, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as machine:
        machine.stdout.readline()
        there = f"nsenter --target {machine.pid} --net --mount --wd"
        shell(f"ip link add name robot type veth peer name lab netns {machine.pid}")
        for enter, device, host in (("", "robot", 1), (there, "lab", 2)):
            shell(f"{enter} ip address add 10.7.0.{host}/24 dev {device}")
            shell(f"{enter} ip link set {device} up")
        yield there


def measure(model):
    with ExitStack() as stack:
        there = stack.enter_context(second_machine())
        stack.enter_context(running(Program("simulator", {"model": model})))
        serve = ["dab-lfd", "serve", model, "--part"]
        stack.enter_context(process(*serve, "controller"))
        stack.enter_context(process(*there.split(), *serve, "generator"))
        rows = list(dabs(stack.enter_context(probing()), there))
    header = ["cut in", "for", "dab", "peak force", "force after", "service back after"]
    print_table("One dab for each cut, simulated", header, rows)


def dabs(probe, there):
    truths = probe.listen(Truth, "/sim/truth")
    reports = probe.listen(Execution, "/dab_execution", LATCHED)
    client = probe.create_client(GenerateDab, "/generate_dab")

    def answers(**request):
        reply = client.call_async(GenerateDab.Request(spec="hard, long, left", seed=1, **request))
        give_up = time.monotonic() + (10 if request else 0.5)
        probe.until(lambda: reply.done() or time.monotonic() > give_up)
        return reply.done() and reply.result().success

    def reached(*phases):
        return reports and reports[-1].phase in phases

    probe.until(answers)
    for phase, seconds in CUTS:
        probe.until(lambda: answers(execute=True))
        reports.clear()
        truths.clear()
        if phase:
            probe.until(lambda phase=phase: reached(phase))
            shell(f"{there} ip link set lab down")
            probe.spin(seconds)
            if answers():
                raise RuntimeError("The service answered over a link that is down.")
            shell(f"{there} ip link set lab up")
        mended = time.monotonic()
        probe.until(answers, deadline=120)
        back = f"{time.monotonic() - mended:.1f} s" if phase else ""
        probe.until(lambda: reached("done", "stopped"))
        peak, after = max(truth.force for truth in truths), truths[-1].force
        ending = reports[-1].phase if reached("done") else reports[-1].message
        yield phase or "no cut", f"{seconds} s", ending, f"{peak:.1f} N", f"{after:.1f} N", back


if __name__ == "__main__":
    match sys.argv[1:]:
        case [model] if INSIDE in os.environ:
            shell(BOOT)
            measure(model)
        case [model]:
            environment = {k: v for k, v in os.environ.items() if not k.startswith(WAYS_OUT)}
            environment |= {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", INSIDE: "1"}
            unshare = ["unshare", "--map-root-user", "--net", "--mount"]
            os.execvpe("unshare", [*unshare, sys.executable, __file__, model], environment)
        case _:
            sys.exit(__doc__)
