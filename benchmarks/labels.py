"""Draws 100 rows of `lexical mine` for a blind reader: python -m benchmarks.labels RUN > FILE"""

import random
import sys

import parejas

if __name__ == "__main__":
    rows = parejas.lexical_mine(sys.argv[1]).rows.to_pylist()
    for number, row in enumerate(random.Random(0).sample(rows, min(100, len(rows))), 1):
        print("{}. {phrase1} / {phrase2}\n   {example1}\n   {example2}".format(number, **row))
