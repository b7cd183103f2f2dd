"""The limits of a world, and the budgets that bound the work of a step."""

import math

# Limits. docs/reference.md lists them for users.

MAX_COORDINATE = 1e9
MAX_SPEED = 1e7
MAX_SPIN = 1e5
"""Of a body that rotates, in radians a second."""

MAX_SUBSTEPS = 256
MAX_HERTZ = 1e6
MAX_GEAR_RATIO = 1e6
MIN_SIZE = 1e-3
MIN_DT = 1e-9
"""A shorter step counts as one of no length: the solver divides by it."""

MAX_ID = 1 << 62
"""The highest entity id that stored data may hold."""

MAX_LOAD = 1e60
"""The greatest force or impulse that stored data may hold. Its square is finite."""

MOST_MASS = 1e12

MAX_NESTING = 16
"""How many parents there may be above a child."""

MAX_VERTICES = 1024
MAX_PIECES = 1024
MAX_MAP_CELLS = 1 << 28
MAX_CELLS_UNDER = 1 << 24
"""Cells of one map under the bounds of one shape."""

MAX_PIECES_MET = 1 << 17
"""Solid tiles and convex pieces that one shape touches."""

LOOKED_AT_PAIRS = 64
"""A step may look at this many times `max_pairs`. Those that it doesn't keep take only time."""

FAR = math.inf

# Budgets

CROWDED_COVER, KEPT_COVER = 16, 8
"""A body is crowded if its middle is in more others than the first. It keeps about the second."""

AFFORDABLE_COVER = 20_000
"""Crowds keep every pair until their covers add up to more, as 142 bodies on one spot do."""

MAX_SLIDES = 64
"""Bounces and slides of one body in one step. It rests for what is left of the step."""

MAX_RETRIES = 4
"""Halvings of a character's stride that ends on ground too steep to stand on."""

MAX_CLING_STRIDES = 256
"""Of a character along a curve, in one step."""

MAX_NEWTON_STEPS = 60
"""Of one cast between two pieces."""

MAX_CURVES = 192
MAX_PIECE_PAIRS = 1024
"""Past these two, the search for the shortest way out gives way to a march."""

MARCH_DIRECTIONS = 16

SENSOR_PIECE_PAIRS, SENSOR_DIRECTIONS = 128, 4
"""Bodies stay deep in sensor maps, such as water, so there the march is sooner and rougher."""

MAX_STRIPS = 1 << 20
"""How many tiles a cast follows a wrapped map for, beyond the map's own size."""

MAX_ROOM_CELLS = 256
"""The most cells round a body that the short cut for plain tiles looks at."""

CALM_PASSES = 2
"""The solver's last passes over velocities, which don't overshoot."""

POSITION_PASSES = 3

FEWEST_CONJUGATE_STEPS, CONJUGATE_BUDGET = 6, 40_000
"""An island with a high mass ratio gets that many steps, and more until steps × rows is this."""

MAX_TURN_SLICES = 64
"""A sweep turns a body by no more slices than this. Near terrain, the rest of its turn is lost."""

MAX_SWING_SLICES = 1024
"""Of a kinematic body's turn, for each body in its way. Past that, the slices grow longer."""

SUBSTEPS_A_SECOND = 480.0
"""Of the rigid solver, unless the config gives a number. So stiffness doesn't vary with dt."""

MASS_RATIO_BUDGET = 2000
"""Its extra passes in each substep for a high mass ratio, times the manifolds."""

CONJUGATE_ROUNDS = 3
"""Gauss-Seidel runs between two, to find which contacts push and which slip."""
