"""The YAML files that users write, tasks and labs: reading them, and saying what is wrong."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from dab_lfd.errors import TaskError
from dab_lfd.files import CONFIG, replacing

Word = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1)]


class Section(BaseModel):
    """A part of a file that users write. A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )


def read_yaml(file: Path) -> Any:
    """A user's YAML file. It is read as YAML 1.2, where "on" is a word and no key comes twice."""
    try:
        # Text copied from a web page is often indented with no-break spaces.
        text = file.read_text(encoding="utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
        fields = YAML(typ="safe", pure=True).load(text)
    except OSError as error:
        raise TaskError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise TaskError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    except MarkedYAMLError as error:
        raise TaskError(
            f"{file} is not valid YAML: line {error.problem_mark.line + 1}: {error.problem}. "
            "Correct it, and indent with spaces."
        ) from error
    except YAMLError as error:
        raise TaskError(f"{file} is not valid YAML. Check the path.") from error
    if fields is None:
        raise TaskError(f"{file} is empty. Start from a copy of one in {CONFIG}.")
    return fields


def write_yaml(path: Path, fields: dict[str, Any]) -> None:
    """What `read_yaml` gives back as it was, with the keys in their order."""
    yaml = YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    with replacing(path) as file:
        yaml.dump(fields, file)


def explain(error: ValidationError) -> str:
    """Pydantic's findings on one line."""
    findings = [
        (".".join(map(str, found["loc"])), found["msg"].removeprefix("Value error, "))
        for found in error.errors()
    ]
    return "; ".join(f"{key}: {fault}" if key else fault for key, fault in findings)
