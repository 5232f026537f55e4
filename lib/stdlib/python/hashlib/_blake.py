"""Puts blake2b and blake2s in hashlib, once one of them is used."""

from _blake2 import blake2b, blake2s

__all__ = ["blake2b", "blake2s"]
