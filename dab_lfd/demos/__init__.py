"""Demonstrations: a take, bags in and out, and the data set."""
