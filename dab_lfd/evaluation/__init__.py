"""Judging a model: scores, figures and the report."""
