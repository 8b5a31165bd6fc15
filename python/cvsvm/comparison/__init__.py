"""`compare`: whether two models agree, which is nearer to the optimum, and why they differ."""

from .measure import compare
from .result import Comparison, Side

__all__ = ["Comparison", "Side", "compare"]
