"""Fluids and force fields, and what they do to bodies in this step. Written by `dynamics`."""

from ..base.keys import KeyList
from ..base.memory import Int32, Ref, Struct, Table, Vec, struct


@struct
class FluidRecord(Struct):
    density: float
    drag: float
    flow: Vec


@struct
class FieldRecord(Struct):
    acceleration: Vec
    pull: float


@struct
class Medium(Struct):
    """A sensor with a `Fluid`, a `ForceField` or both. Python lists them."""

    entity: int
    row: int
    fluid: Ref[FluidRecord]
    field: Ref[FieldRecord]
    has_fluid: bool
    has_field: bool


@struct
class Extent(Struct):
    """A medium's bounds."""

    low: Vec
    high: Vec
    furthest: float  # right, of this one and of all that begin to the left of it


@struct
class Immersion(Struct):
    """Of a row that is `IMMERSED`."""

    pull: Vec  # the acceleration that it has beyond gravity
    twist: float  # and its angular one
    load: Vec  # the whole force on it if it stood still, gravity included
    weight: float
    floats: bool
    drifts: bool  # in a wind or a current
    pressed: bool  # this alone is of any row, and is false but while bodies are immersed
    own_mass: float
    mass: float  # with its ballast


@struct
class WetVertex(Struct):
    point: Vec
    is_cut: bool  # the edge to the next lies on a fluid's surface


@struct
class Fragment(Struct):
    """A convex part of a body's piece that no fluid has yet taken."""

    low: Vec
    high: Vec
    own: Int32  # the piece
    first: Int32  # in `Media.dry_vertices`
    count: Int32  # 0 once it has been cut up in its turn


@struct
class Submerged(Struct):
    """The part of a body that is in one fluid, about the point that the body turns about."""

    area: float
    moment: Vec  # the integral of r
    polar: float  # and of r²
    width: float  # of the waterline
    arm: float  # the integral along it of x, which runs across gravity
    spread: float  # and of x²


@struct
class Media(Struct):
    extents: Table[Extent]  # one for each of `Inputs.media`
    order: KeyList  # those, by their left sides
    near: Table[Int32]  # to one body: the fluids, in the order that they prevail, then the rest
    ahead: float  # the seconds by which the latest body's forces are taken early
    immersions: Table[Immersion]  # by row
    immersed: Table[Int32]
    outline: Table[WetVertex]
    clipped: Table[WetVertex]
    dry: Table[Fragment]
    dry_vertices: Table[WetVertex]
    keeps_dry: bool  # another piece of fluid may overlap the one being measured
    submerged: Submerged
