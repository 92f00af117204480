"""Runs a call as a Prefect task or flow.

Prefect would walk through, hash and store whatever it is passed, so it is passed only what is worth
seeing in its UI. Its cache is off, because the shard files are the cache.
"""

import inspect
from collections.abc import Callable
from typing import Any

from prefect import flow, task
from prefect.cache_policies import NO_CACHE


def in_task[Result](name: str, call: Callable[[], Result]) -> Result:
    @task(name=name, cache_policy=NO_CACHE, persist_result=False)
    def run() -> Result:
        return call()

    return run()


def in_flow[Result](name: str, call: Callable[[], Result], **shown: Any) -> Result:
    def run(**parameters: Any) -> Result:
        return call()

    # Prefect shows the parameters under the names in the signature.
    names = [inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY) for key in shown]
    run.__signature__ = inspect.Signature(names)  # type: ignore[attr-defined]
    recorded = flow(name=name, persist_result=False, validate_parameters=False)(run)
    result: Result = recorded(**shown)
    return result
