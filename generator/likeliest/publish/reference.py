"""Keeps reference_outputs/ current."""


def refresh(retrain: bool) -> None:
    """Recompute what is cheap, and retrain what is missing or stale."""
