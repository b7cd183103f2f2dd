"""What a game attaches to its entities: checked values, and no algorithms."""

from .character import Character
from .combat import Damage, Health, Projectile
from .contact import Contact, GridCell
from .motion import Body, Transform
from .shape import Piece, Shape
from .tile import Edge, Sides, Tile
from .tilemap import TileMap

__all__ = [
    "Body",
    "Character",
    "Contact",
    "Damage",
    "Edge",
    "GridCell",
    "Health",
    "Piece",
    "Projectile",
    "Shape",
    "Sides",
    "Tile",
    "TileMap",
    "Transform",
]
