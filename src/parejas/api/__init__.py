"""The Python API. Heavy libraries load only when a function is called."""
