"""All of mining's figures: speed, the sketch, recall, and the scorer's accuracy.

python -m benchmarks.mining
"""

from benchmarks import accuracy, recall, sketch, speed
from benchmarks.reference import two_days

if __name__ == "__main__":
    speed.main(speed.LARGE)
    sketch.main([])
    recall.main(two_days())
    accuracy.main(["fast"])
    speed.main([name for name in speed.CORPORA if name not in speed.LARGE])
