"""Whole jobs, as the command line, the Python API and the Kedro nodes all run them."""
