import pytest

from dab_lfd.demos.dataset import DataSet
from dab_lfd.errors import TaskError
from dab_lfd.robot.arm import Arm
from dab_lfd.task import Task

SHORT = "joints: [a, b]\ntopics:\n  joint_states: /arm\ngroups:\n  route: [Over, around]\n"


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "task.yaml").write_text(text, encoding=encoding)
    return Task.load(tmp_path / "task.yaml")


def test_the_shortest_task_has_no_camera_and_no_urdf(tmp_path):
    task = load(tmp_path, SHORT)
    assert (task.topics.image, task.robot) == (None, None)
    assert task.groups == {"route": ("over", "around")}
    with pytest.raises(TaskError, match="Add a `robot` section"):
        Arm(task)


def test_a_task_pasted_from_a_page_and_saved_on_windows_is_the_same_task(tmp_path):
    pasted = SHORT.replace("\n", "\r\n").replace(" ", "\N{NO-BREAK SPACE}")
    assert load(tmp_path, pasted, "utf-8-sig") == load(tmp_path, SHORT)
    with pytest.raises(TaskError, match="Save it as UTF-8"):
        load(tmp_path, SHORT, "utf-16")


def test_words_that_yaml_would_take_for_something_else_stay_words(tmp_path):
    task = load(tmp_path, "joints: [1, 2]\ngroups:\n  lid: [on, off]\n  cups: [1, 2]\n")
    assert task.joints == ("1", "2")
    assert task.groups == {"lid": ("on", "off"), "cups": ("1", "2")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (SHORT.replace("  ", "\t"), "not valid YAML: line 3"),
        (SHORT + "topic: /x\n", "topic"),
        (SHORT + "  pace: [slow]\n", "two words or more"),
        (SHORT + "  pace: [slow, over]\n", "'over' is listed twice"),
        (SHORT + "  route: [slow, fast]\n", "duplicate key"),
        (SHORT + "synonyms: {under: [below]}\n", "no group has"),
        (SHORT + "effort: current\n", "torque_constants"),
        (SHORT + "limits: {force: .nan}\n", "limits.force"),
        (SHORT + "robot: {urdf: gone.urdf}\n", "gone.urdf"),
    ],
)
def test_a_wrong_task_file_is_told_what_is_wrong(tmp_path, text, message):
    with pytest.raises(TaskError, match=message):
        load(tmp_path, text)


def test_a_name_that_the_urdf_lacks_is_answered_with_those_it_has(task):
    with pytest.raises(TaskError, match=r"no moving joint elbow.*r_elbow_flex_joint"):
        Arm(task.model_copy(update={"joints": ("elbow",)}))


def test_a_data_set_gives_back_its_task_whatever_its_words_look_like(tmp_path):
    words = ["1e3", "0o7", "no", "null", "~", "2027-01-02", "a: b", "größer", "#1"]
    task = Task(joints=["1.0"], groups={"true": words})
    DataSet.create(tmp_path / "demos", task)
    assert DataSet.open(tmp_path / "demos").task == task
