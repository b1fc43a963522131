"""The simulator's camera and its changes of scene, in a thread that physics never waits for."""

import os
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from dab_lfd.arrays import Array
from dab_lfd.errors import DabError
from dab_lfd.nodes.images import compressed_message, image_message, info_message
from dab_lfd.nodes.witness import NEW_SCENE
from dab_lfd.sim.layout import Layout
from dab_lfd.sim.world import World

_PERIOD = 0.2  # s
_STILL = 0.002  # rad: a joint that moved less than this moved by about a pixel.


class Scenery(Node):
    """Publishes what someone listens to, and draws again only if the view has changed."""

    def __init__(self, world: World, seed: int, fail: Callable[[DabError], None]) -> None:
        super().__init__("scenery", start_parameter_services=False)
        self.layout = world.layout
        """Where things lie. The physics follows this."""
        self.arm: tuple[Time, Array] = self.get_clock().now().to_msg(), world.state().position
        """A stamp, and the joints then. The physics sets this."""
        self._world, self._rng = World(world.lab, world.task), np.random.default_rng([seed, 1])
        self._drawn = np.full(len(world.task.joints), np.inf)
        self._messages: list[Any] = []
        topics = world.task.topics
        kinds = {Image: topics.image, CompressedImage: f"{topics.image}/compressed"}
        kinds[CameraInfo] = topics.camera_info
        self._outlets = {
            kind: self.create_publisher(kind, topic, 2)
            for kind, topic in kinds.items()
            if topic and topics.image and world.robot.camera_frame
        }
        self.create_timer(_PERIOD, self._publish)
        self.create_service(Trigger, NEW_SCENE, self._new_scene)
        self._closing = False
        self._thread = threading.Thread(target=self._run, args=[fail], daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Stop publishing, and give up the renderer."""
        self._closing = True
        self._thread.join(timeout=5)
        self.destroy_node()

    def _run(self, fail: Callable[[DabError], None]) -> None:
        # Linux lowers only this thread, and the renderer's threads that it starts. Else a picture
        # would take both of two cores from the physics and the controller.
        os.nice(10)
        executor = SingleThreadedExecutor()
        executor.add_node(self)
        try:
            with self._world:
                while not self._closing:
                    executor.spin_once(timeout_sec=_PERIOD)
        except DabError as error:
            fail(error)
        finally:
            executor.shutdown()

    def _publish(self) -> None:
        world, (stamp, position) = self._world, self.arm
        heard = {kind: out for kind, out in self._outlets.items() if out.get_subscription_count()}
        moved = np.abs(position - self._drawn).max() > _STILL
        if heard and (moved or world.layout is not self.layout):
            world.stage(position, self.layout)
            picture, self._drawn = world.render("camera"), position
            info = info_message(world.intrinsics)
            self._messages = [info, compressed_message(picture), image_message(picture)]
        for message in self._messages:
            if type(message) in heard:
                message.header = Header(stamp=stamp, frame_id=world.robot.camera_frame)
                heard[type(message)].publish(message)

    def _new_scene(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        lab = self._world.lab
        if self._world.arm.pose(self.arm[1])[2, 3] < lab.clear_height:
            response.message = "The sponge is down among the things. Lift it, and ask again."
            return response
        self.layout = Layout.draw(lab, self._rng)
        self._publish()
        time.sleep(_PERIOD)  # So that the picture reaches others before the caller acts on it.
        response.success = True
        response.message = "The landmark is at ({:.3f}, {:.3f}) m.".format(*self.layout.places[0])
        return response
