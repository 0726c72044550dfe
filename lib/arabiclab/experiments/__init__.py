"""Profiles, the run cache and the runs that the notebooks compare."""
