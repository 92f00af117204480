"""The process of one scheduled run. `parejas.flows.runner` starts it."""

import os
import sys
from typing import Any
from uuid import UUID

from parejas import child

if __name__ == "__main__":
    with child.bound_to_parent():
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Nobody reads our output's pipe.
        from prefect.flow_engine import load_flow_run, run_flow
        from prefect.flows import load_flow_from_entrypoint

        flow: Any = load_flow_from_entrypoint(sys.argv[1], use_placeholder_flow=False)
        run_flow(flow, load_flow_run(UUID(sys.argv[2])), return_type="state")
        raise SystemExit
