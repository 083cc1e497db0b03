"""Descriptions as text, JSON and the other formats."""
