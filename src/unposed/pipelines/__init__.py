"""Kedro wiring and catalog datasets. Nothing outside this package imports Kedro."""
