"""Keeps every dependency from reporting home."""

import os

OPT_OUTS = {
    "DO_NOT_TRACK": "1",  # Prefect's client
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "OPENVINO_TELEMETRY_OPTOUT": "1",  # NNCF reports through the same package
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
}


def turn_off() -> None:
    """Opt this process and its children out. Some libraries report at import, so call it first."""
    for name, value in OPT_OUTS.items():
        os.environ.setdefault(name, value)
