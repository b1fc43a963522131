"""For tests over real ROS: nodes as processes, and a probe whose every wait has a deadline."""

import os
import time
from contextlib import contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from dab_lfd.nodes.processes import Processes

DEADLINE = 60.0


def running(*programs, environment=os.environ):
    """`with running(Program("simulator")) as nodes:`; `nodes.running[name]` is each Popen."""
    return Processes(programs, environment)


class Probe(Node):
    """A node that spins only while the test waits, so the test needs no locks."""

    def __init__(self, context):
        super().__init__("probe", context=context)
        self._spinner = SingleThreadedExecutor(context=context)
        self._spinner.add_node(self)
        self._clients_by_name = {}

    def until(self, condition, deadline=DEADLINE):
        """Spin until `condition()` is true, and return it."""
        end = time.monotonic() + deadline
        while not (result := condition()):
            if time.monotonic() > end:
                raise TimeoutError(f"still false after {deadline} s: {condition}")
            self._spinner.spin_once(timeout_sec=0.02)
        return result

    def spin(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end, seconds + DEADLINE)

    def result(self, future, deadline=DEADLINE):
        self.until(future.done, deadline)
        return future.result()

    def listen(self, kind, topic, qos=100):
        """A list that grows with the topic's messages."""
        messages = []
        self.create_subscription(kind, topic, lambda message: messages.append(message), qos)
        return messages

    def call(self, kind, service, **request):
        if service not in self._clients_by_name:
            self._clients_by_name[service] = self.create_client(kind, service)
        client = self._clients_by_name[service]
        self.until(client.service_is_ready)
        return self.result(client.call_async(kind.Request(**request)))


@contextmanager
def probing(domain=None):
    """`with probing() as probe:`, on the tests' domain unless another is given."""
    context = rclpy.Context()
    context.init(args=[], domain_id=domain)
    probe = Probe(context)
    try:
        yield probe
    finally:
        probe._spinner.shutdown()
        probe.destroy_node()
        context.shutdown()
