from .stock import Item as Article
from .stock import Priced

__all__ = ["Article", "Priced"]
