"""Killing a recorder at random moments, for a test and a benchmark."""

import time
from collections import Counter

import numpy as np
from fake_robot import lost
from ros_helpers import running
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger

from dab_lfd.demos.dataset import DataSet
from dab_lfd.msg import RecorderStatus
from dab_lfd.nodes.processes import Program
from dab_lfd.nodes.runner import LATCHED


def await_recorder(probe):
    """Wait until the recorder could start a take, and return its statuses as they come."""
    statuses = []
    subscription = probe.create_subscription(
        RecorderStatus, "/recorder/status", lambda status: statuses.append(status), LATCHED
    )
    probe.until(lambda: statuses and statuses[-1].ready)
    return statuses, subscription


def await_motion(probe, count):
    """Let so many joint states pass, however long a busy machine takes to send them."""
    heard = []
    subscription = probe.create_subscription(
        JointState, "/joint_states", lambda data: heard.append(data), 100, raw=True
    )
    probe.until(lambda: len(heard) >= count)
    probe.destroy_subscription(subscription)


def kill_repeatedly(probe, folder, kills, seed=0):
    """Record into a data set while `kill -9` strikes, half the time during the storing of a take.

    Returns how many takes were confirmed, and what became of them and of the others.
    """
    rng, confirmed = np.random.default_rng(seed), []
    for _ in range(kills):
        with running(Program("recorder", {"into": str(folder)})) as nodes:
            # A killed node lingers in the graph, so each gets clients of its own.
            _, subscription = await_recorder(probe)
            start, stop = (
                probe.create_client(Trigger, f"/recorder/{s}") for s in ("start", "stop")
            )
            probe.until(lambda s=(start, stop): all(client.service_is_ready() for client in s))
            for last in (False, True):
                assert probe.result(start.call_async(Trigger.Request())).success
                await_motion(probe, rng.integers(40, 120))
                if not last:
                    began = time.monotonic()
                    answer = probe.result(stop.call_async(Trigger.Request()))
                    storing = time.monotonic() - began
                    assert answer.success, answer.message
                    confirmed.append(answer.message.split()[1])
            if rng.random() < 0.5:
                stop.call_async(Trigger.Request())
                time.sleep(rng.uniform(0, 1.2 * storing))
            nodes.running["recorder"].kill()
        probe.destroy_subscription(subscription)
        probe.destroy_client(start)
        probe.destroy_client(stop)
        names = DataSet.open(folder).names
        assert set(confirmed) <= set(names)
    with running(Program("recorder", {"into": str(folder)})):
        await_recorder(probe)

    dataset = DataSet.open(folder)
    kept, unfinished = dataset.names, dataset.dropped
    for name in unfinished:
        dataset.restore(name)
    return Counter(
        confirmed=len(confirmed),
        confirmed_and_lost=len(set(confirmed) - set(kept)),
        stored_unconfirmed=len(kept) - len(confirmed),
        set_aside=len(unfinished),
        messages_lost=sum(lost(take) for take in dataset),
    )
