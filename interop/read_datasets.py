"""Prints an export as Hugging Face's `datasets` loads it: `read_datasets.py FILE CACHE [FIELD]`."""

import json
import sys

from datasets import load_dataset

file, cache, *field = sys.argv[1:]
options = {"field": field[0]} if field else {}
print(json.dumps(load_dataset("json", data_files=file, cache_dir=cache, split="train", **options).to_list()))
