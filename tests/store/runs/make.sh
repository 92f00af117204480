#!/bin/sh
# Stores a small run of the model-written example news, in the current format: sh make.sh format-N.zip
# Every later release must open and extend each run in this folder, so never make one again.
set -eu
target=$(realpath "$1")
example=$(realpath "$(dirname "$0")/../../../examples/noticias.jsonl")
cd "$(mktemp -d)"
head -n 9 "$example" > a.jsonl
head -n 12 "$example" | tail -n 3 > b.jsonl
parejas mine a.jsonl --out run
parejas export run --out pairs.csv --splits
parejas mine b.jsonl --out run
parejas forget run --document "$(tail -n 1 b.jsonl | python -c 'import json; print(json.loads(input())["url"])')"
cd run
python -m zipfile --create "$target" pairs .parejas report.json
