"""Structures that are bought level by level, ships built in phases, merchants, and bombing."""
