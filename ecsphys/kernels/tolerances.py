"""Every tolerance, budget and limit. Lengths are in pixels."""

import math

# Tolerances

EPSILON = 1e-8
"""An overlap no deeper than this is a touch."""

EPSILON_PER_PIXEL = 1e-15
"""Far from the origin, rounding outgrows EPSILON. This share of the distance replaces it."""

CAST_DEPTH = 4.0
"""A cast must go this many epsilons into a shape to hit it, so it glides over flush seams."""

MARGIN = 0.25
"""Shapes this close are given to the solver, so a pile keeps its impulses from step to step."""

REST_GAP = 0.05
"""A contact that has begun lasts until the gap is wider than this."""

PROBE = 1e-4
"""How far a body is pressed into a surface to learn whether that surface is really in its way."""

FLAT = 1e-6
"""A vertex this close to a shape's extreme is part of its leading face."""

SAME_NORMAL = 1.0 - 1e-6
"""Normals whose dot product is above this are one normal."""

SAME_SURFACE = 0.7
"""A contact continues last step's if the dot product of their normals is above this."""

GATHER_MARGIN = 1.25
"""Pieces this near a body are placed at first. It covers the way out of a resting overlap."""

SLOW_SHARE = 0.8
"""A body that moves under this share of half its thickness can't get its middle past a wall."""

RESTING_STEPS = 3.0
"""A hit slower than this many steps of gravity doesn't bounce."""

ONE_WAY_SLOP = 0.1
"""A body that began the step deeper than this in a one-way shape is passing through it."""

ONE_WAY_UP = 0.1
"""A one-way shape blocks along normals whose dot product with its up is above this."""

ARC_STEP = 0.2
"""The widest angle of a concave arc that a swept body follows in one chord."""

CRUSH_SINE = 0.2
"""Two closing surfaces at an angle with a smaller sine crush a body, and don't squirt it out."""

STANDING = 0.3
"""An aligned body stands on a surface whose normal has this much of gravity's up in it."""

CEILING = -0.7
"""A normal with less of up in it than this is a ceiling's, not a wall's."""

DROP = 1.0
"""How far `drop_through` sinks a character into its floor. It must exceed ONE_WAY_SLOP."""

MIN_STEP = 0.2
"""Characters step over this much whatever their `step_height`, so sloppy seams don't stop them."""

FLOAT32_ERROR = 1.2e-7
"""Bounds are kept as 32-bit floats, widened by this share to make up for it."""

OVER_RELAXATION = 1.7
"""Resting contacts overshoot by this in early passes, which damps the swaying of deep piles."""

CROWD_RELIEF = 0.2
"""The share of its overlap that a body in a crowd sheds in a step. More makes a pile boil."""

CROWD_MEMORY = 0.8
"""The share of last step's pushes that a crowd starts from, so that deep piles spread out."""

MASS_RATIO = 8.0
"""Contacts of a body this much lighter than a neighbour get extra passes of the solver."""

# Budgets

MAX_LEGS = 64
"""Bounces and slides of one body in one step. It rests for what is left of the step."""

STRAIN_BUDGET = 20_000
"""Those extra passes times the contacts in them, in one round."""

MAX_NEWTON_STEPS = 60
MAX_CURVES = 192
MAX_MEETINGS = 1024
"""Past these two, the search for the shortest way out gives way to a march in 16 directions."""

SENSOR_MEETINGS = 128
"""Bodies stay deep in sensors, such as water, so there the march starts here, in 4 directions."""

MAX_STRIPS = 1 << 20
"""How many tiles a cast follows a wrapped map for, beyond the map's own size."""

LOOK_AHEAD = 12
"""How many turns ahead a loop asks for the memory that it will need."""

SHORT_MOVE = 6.0
"""A fast body is filed over all of a move this short, and swept only if that makes a pair."""

# Limits

MAX_COORDINATE = 1e9
MAX_SPEED = 1e7
MIN_SIZE = 1e-3
MIN_DT = 1e-9
"""A shorter step counts as one of no length: the solver divides by it."""

MAX_VERTICES = 1024
MAX_PIECES = 1024
MAX_MAP_CELLS = 1 << 28
MAX_CELLS_UNDER = 1 << 24
"""Cells of one map under the bounds of one shape."""

MAX_PIECES_MET = 1 << 17
"""Solid tiles and convex pieces that one shape touches."""

FAR = math.inf
