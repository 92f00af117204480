"""Label Studio: a batch's tasks and project, and its JSON exports."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from parejas.corpus.formats.fields import column_name
from parejas.corpus.text import read_text
from parejas.errors import InputError
from parejas.evaluation.rows import Row, RowFile
from parejas.labels.key import Key
from parejas.report.templates import filled_in

FILES = "label-studio/tasks.json", "label-studio/project.json", "label-studio/config.xml"


def files(
    pages: list[list[tuple[str, str, str]]], batch: Key, instructions: str
) -> tuple[str, ...]:
    shown = dict.fromkeys(own for page in pages for own in page)  # A repeat would mark a control.
    tasks = [{"data": {"item": token, "a": one, "b": two}} for token, one, two in shown]
    config = filled_in("label-studio.xml", "parejas.labels", scheme=batch.scheme)
    project = {
        "title": f"parejas {batch.task}",
        "label_config": config,
        "expert_instruction": instructions,
        "show_instruction": True,
        "maximum_annotations": batch.votes,
    }
    return *(json.dumps(own, ensure_ascii=False, indent=1) for own in (tasks, project)), config


class Export(RowFile):
    """A JSON array, as a row for each annotation. JSON-MIN has that form already."""

    def __init__(self, path: Path, labels: list[str]) -> None:
        """`labels` has the names under which a task's data would pass for its vote."""
        self._labels = labels
        super().__init__(path, "jsonl")
        try:
            self._records = json.loads(read_text(path))
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}, line {error.lineno}: not valid JSON ({error.msg})."
            ) from None
        except ValueError, RecursionError:
            raise InputError(f"{path} is nested too deeply, or holds a huge number.") from None

    def where(self, row: Row) -> str:
        task = f" (task {row.cells['id']})" if "id" in row.cells else ""
        return f"{self.name}, record {row.line}{task}"

    def __iter__(self) -> Iterator[Row]:
        for number, record in enumerate(self._records, 1):
            try:
                rows = self._annotations(record) if "annotations" in record else [dict(record)]
            except TypeError, KeyError, AttributeError, ValueError:
                raise InputError(
                    f"{self.name}, record {number}: neither a vote nor a task of Label Studio."
                ) from None
            yield from (Row(number, cells) for cells in rows)

    def _annotations(self, task: dict[str, Any]) -> list[dict[str, Any]]:
        rows = []
        for annotation in task["annotations"]:
            who = annotation["completed_by"]
            answers = {result["from_name"]: _answer(result) for result in annotation["result"]}
            own = {
                "worker": who["id"] if isinstance(who, dict) else who,
                "status": "skipped" if annotation.get("was_cancelled") else "",
            }
            data = {k: v for k, v in task["data"].items() if column_name(k) not in self._labels}
            if len(answers) == 1 and column_name(*answers) not in self._labels:
                own["label"] = next(iter(answers.values()))
            rows.append({"id": task.get("id")} | data | own | answers)
        return rows


def _answer(result: dict[str, Any]) -> object:
    value = result["value"].get(result["type"], "")
    return "|".join(map(str, value)) if isinstance(value, list) else value
