"""Puts JSONEncoder and JSONDecoder in the json module, once one of them is used."""

from .decoder import JSONDecoder
from .encoder import JSONEncoder

__all__ = ["JSONDecoder", "JSONEncoder"]
