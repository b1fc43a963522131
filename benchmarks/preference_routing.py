"""Dabs executed in the simulator with a knife on the direct route, with and without routing.

Usage: python benchmarks/preference_routing.py MODEL PREFERENCE [SCENES]
"""

import sys
import time
from collections import Counter
from dataclasses import replace

import numpy as np
import shapely

from dab_lfd.control.plan import Sample
from dab_lfd.errors import DabError
from dab_lfd.evaluation.rig import Rig
from dab_lfd.preference import kitchen
from dab_lfd.preference.model import Preference
from dab_lfd.preference.routing import Router
from dab_lfd.sim.factors import measure
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.world import World
from dab_lfd.skill import Skill

KNIFE = {"shape": "knife", "colour": (0.8, 0.8, 0.85), "size": 0.2, "place": (1.0, 0.4, 0)}
PLATE = {"shape": "plate", "colour": (0.95, 0.95, 0.95), "size": 0.18}


def lay_knife(world, skill, rng):
    """A scene and a spec whose first sample passes over the knife, and may land where it does."""
    while True:
        world.reset(rng)
        factors = rng.permutation(list(world.lab.factors))[: rng.integers(1, 4)]
        words = [str(rng.choice(world.lab.factors[name].words)) for name in factors]
        (dab,) = skill.generate(", ".join(words), world.scene().image, seed=0)
        path = world.arm.path(dab.position)
        ends = np.array([world.contact().place, path[path[:, 2].argmin()]])[:, :2]
        places = world.layout.places.copy()
        plate, cube = kitchen.Item("plate", *places[2]), kitchen.Item("cube", *places[0])
        for _ in range(20):
            on_route = ends[0] + rng.uniform(0.3, 0.7) * (ends[1] - ends[0])
            places[1] = *on_route + rng.uniform(-0.03, 0.03, 2), rng.uniform(0, 2 * np.pi)
            knife = kitchen.Item("knife", *places[1])
            room = shapely.distance(knife.outline, shapely.points(ends)).min()
            if room > 0.1 and not any(knife.outline.intersects(i.outline) for i in (plate, cube)):
                return replace(world.layout, places=places), words, [knife, plate]


def execute(world, skill, dab, words, items):
    run = Rig(world).run(Sample(dab, skill.presses, skill.efforts, world.arm.posture))
    measured = measure(run.time, run.force, run.place, world.landmark)
    obeys = measured is not None and all(world.lab.obeys(word, measured) for word in words)
    clear = bool(kitchen.judge(items, run.place[None, :, :2])[0])
    return {"executed": 1, "clear": clear, "obeys": obeys, "both": clear and obeys}


def main(model, preference, scenes=40):
    skill, router = Skill.load(model), Router(Preference.load(preference))
    lab = Lab.of(skill.task, skill.origin).but(distractors=[KNIFE, PLATE])
    counts, spent = {"without": Counter(), "with": Counter()}, []
    with World(lab, skill.task) as world:
        for seed in range(int(scenes)):
            layout, words, items = lay_knife(world, skill, np.random.default_rng(seed))
            start, spec = world.state().position, ", ".join(words)
            world.arrange(layout)
            scene = world.scene()
            for name, count in counts.items():
                world.reset(seed, start)
                world.arrange(layout)
                try:
                    began = time.process_time()
                    if name == "with":
                        (dab,) = router.generate(skill, spec, scene, start, seed=0).dabs
                        spent.append(time.process_time() - began)
                    else:
                        (dab,) = skill.generate(spec, scene.image, seed=0)
                    count.update(result := execute(world, skill, dab, words, items))
                except DabError as error:
                    resting = world.arm.path(np.array([[start, start]]))[..., :2]
                    rightly = not kitchen.judge(items, resting)[0]
                    count["refused, as the tool rests too near" if rightly else "refused"] += 1
                    result = {"both": False, "rightly": rightly, "refused": str(error)}
                if name == "with" and not result["both"]:
                    print(f"scene {seed}, {spec}: {result}", flush=True)
    for name, count in counts.items():
        print(f"{name} the preference model: {dict(count)}")
    print(f"CPU time of a routed request: median {np.median(spent):.2f} s, most {max(spent):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
