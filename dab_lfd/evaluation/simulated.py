"""The exam of a model from the simulator: new scenes, judged by the teacher's own boundaries."""

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.evaluation.exam import PLACE_AXES, Exam, Ruler, Trial
from dab_lfd.evaluation.judge import Judge
from dab_lfd.progress import Progress, silent
from dab_lfd.sim.demonstrator import draw_intent
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.world import World
from dab_lfd.skill import Skill


def simulated_exam(skill: Skill, scenes: int = 20, progress: Progress = silent) -> Exam:
    """Render scenes of the lab in which the skill's takes were simulated."""
    task, lab = skill.task, Lab.of(skill.task, skill.origin)
    words = tuple(task.group_of)
    measures = {group: lab.factor_of[own[0]] for group, own in task.groups.items()}
    # A spawned stream is one that no seed of `simulate` gives, so these scenes are unseen.
    (rng,) = np.random.default_rng(0).spawn(1)
    trials = []
    with World(lab, task) as world:
        for done in range(1, scenes + 1):
            world.reset(rng)
            rulers = {group: _ruler(lab, name, world.landmark) for group, name in measures.items()}
            trials.append(Trial(skill.sample, world.scene(), words, rulers))
            progress("Rendering scenes", done / scenes)
    # The takes do not say where the landmark stood, so their spread is that of the teacher's aims.
    aims = [draw_intent(lab, word, rng) for word in words * 100]
    judge = Judge(task, skill.takes, skill.presses)
    return Exam(
        method=f"Judged in {scenes} unseen simulated scenes, by the teacher's own boundaries.",
        judge=judge,
        trials=trials,
        takes=skill.takes,
        readings=[judge.read([take.motion], take.scene.posture)[0] for take in skill.takes],
        measures=measures,
        deviations={g: float(np.std([aim[name] for aim in aims])) for g, name in measures.items()},
    )


def _ruler(lab: Lab, name: str, landmark: Array) -> Ruler:
    """The boundary is the middle of the range, so the nearer end of the range is the word."""
    origin = landmark[PLACE_AXES[name]] if name in PLACE_AXES else 0.0
    factor = lab.factors[name]
    return Ruler(name, factor.words, origin + np.array(factor.range)[:, None])
