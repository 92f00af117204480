"""From sketches to the pairs worth scoring: cells, neighbours, the gate and pair kinds."""
