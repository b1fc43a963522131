"""Which exam a model sits."""

from dab_lfd.evaluation.exam import Exam
from dab_lfd.evaluation.held_out import held_out_exam
from dab_lfd.progress import Progress, silent
from dab_lfd.skill import Skill


def exam_for(skill: Skill, progress: Progress = silent) -> Exam:
    """New scenes if the scripted teacher made the takes, and else held-out takes."""
    if not (skill.origin.get("simulated") and skill.presses):
        return held_out_exam(skill, progress=progress)
    # Imported late, so that models of real recordings need no MuJoCo.
    from dab_lfd.evaluation.simulated import simulated_exam

    return simulated_exam(skill, progress=progress)
