"""Prints a dataset's samples as Inspect AI loads them. Runs in Inspect's own environment."""

import json
import sys

from inspect_ai import Task
from inspect_ai.dataset import json_dataset

task = Task(dataset=json_dataset(sys.argv[1]))
json.dump(
    [sample.model_dump(include={"id", "input", "target", "metadata"}) for sample in task.dataset], sys.stdout
)
