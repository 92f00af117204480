"""The stages of a mining run, one to a module.

Each module has the stage, which runs in the driver and sees only receipts, and then the tasks that
it maps over shards, which run on workers and exchange files.
"""
