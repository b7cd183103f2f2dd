"""Every tolerance: each number that decides when two things count as the same, or as touching.

Lengths are in pixels. An *epsilon* is `Probe.tolerance`: EPSILON, or more far from the origin.
"""

# Scale

PIXEL_SIZE, TYPICAL_SIZE = 4.0, 32.0
"""A shape under PIXEL_SIZE across is taken to be measured in larger units, such as metres.

The tolerances that a player could notice then shrink, to what they would be for a shape of
TYPICAL_SIZE. They are those that are multiplied by `ShapeRecord.scale`.
"""

# Rounding

EPSILON = 1e-8
"""An overlap no deeper than this is a touch."""

EPSILON_PER_PIXEL = 1e-15
"""Far from the origin, rounding outgrows EPSILON. This share of the distance replaces it."""

ROUNDING = 2.0
"""Epsilons by which two ways of working out one depth may differ."""

FLAT = 1e-6
"""A vertex this close to a shape's extreme is part of its leading face."""

SAME_NORMAL = 1.0 - 1e-6
"""Normals whose dot product is above this are one normal."""

SAME_ANGLE = 1e-9
"""An angle, sine or cosine that differs from another by less than this is the same."""

SAME_SPEED = 1e-9
"""So is a speed, in pixels a second or as a share of a larger one."""

SAME_POINT = 1e-9
"""So is a point or a length."""

NO_TIME = 1e-12
"""A smaller share of a step is not worth a sweep."""

FLOAT32_ERROR = 1.2e-7
"""Bounds are kept as 32-bit floats, widened by this share to make up for it."""

LOOSE_FIT = 0.999
"""The share of a loose cell that a shape may fill, so that rounding never hides a neighbour."""

LEVEL_PATH = 1e-200
"""A path that rises less than this is level: dividing by its rise could overflow."""

# Ties

VERTEX_AXIS_BIAS = 1e-4
"""Epsilons by which the axis through two vertices must beat a face's normal."""

UPWARD_BIAS = 0.01
"""Epsilons by which an upward depenetration beats an equal one."""

SAME_CURVE = 0.01
"""Two curves of the depenetration search are one if they differ by fewer epsilons."""

TIE_BREAK_X, TIE_BREAK_Y = 0.31, 0.17
"""Epsilons by which a cast is moved aside. Paths in games often run exactly through a seam."""

PARTING_SHIFT = 1e-12
"""How far apart two shapes on one spot are taken to be, to give them a normal."""

# Contacts

MARGIN = 0.25
"""Shapes this close are given to the solver, so a pile keeps its impulses from step to step."""

REST_GAP = 0.05
"""A contact that has begun lasts until the gap is wider than this."""

SAME_SURFACE = 0.7
"""A contact continues last step's if the dot product of their normals is above this."""

PRESS_DEPTH = 1e-4
"""How far a body is pressed into a surface to learn whether that surface is really in its way."""

GATHER_MARGIN = 1.25
"""Pieces this near a body are placed at first. It covers the way out of a resting overlap."""

ONE_WAY_SLOP = 0.1
"""A body that began the step deeper than this in a one-way shape is passing through it."""

ONE_WAY_UP = 0.1
"""A one-way shape blocks along normals whose dot product with its up is above this."""

ONE_WAY_LEAVING = 1e-6
"""A body that rises from a one-way shape by more than this in a step is not held by it."""

# Depenetration

SQUEEZE_DEPTHS = 4.0
"""The longest way out from under a kinematic body, as a multiple of the overlap."""

SQUEEZE_ASIDE = 1.25
"""Or this many slow moves, which is half the body's thickness: it is only clipped."""

SQUEEZE_SHARE = 0.5
"""The share of a slow move by which that way out may cut into a solid."""

MARCH_STRIDE = 1.0
"""The shortest stride of a march out of a deep overlap."""

MARCH_PRECISION = 0.25
"""Epsilons within which that march finds the surface."""

# Sweeps

CAST_DEPTH = 4.0
"""A cast must go this many epsilons into a shape to hit it, so it glides over flush seams."""

CAST_PRECISION = 0.02
"""Epsilons within which a cast has reached that depth."""

CAST_PADDING = 8.0
"""Epsilons, beyond FLAT, that a sweep adds to the bounds that it searches."""

SWEPT_GAP = 16.0
"""A sweep that stopped fewer epsilons than this from a surface has left the body touching it."""

PRESSED = 0.5
"""A sweep pressed a body on a surface if that much of its normal is in the normals it met."""

SLOW_SHARE = 0.8
"""A body that moves under this share of half its thickness can't get its middle past a wall."""

SWING_SHARE = 0.25
"""Terrain that turns by under this share of a slow move, where a body is, needs no slices."""

ARC_STEP = 0.2
"""The widest angle of a concave arc that a swept body follows in one chord."""

GRAZING = 1e-3
"""A body that meets a concave arc at a smaller sine is following it, and doesn't bounce."""

WEDGED_MOVE = 1e-6
"""A body that gets no further than this between two surfaces is wedged."""

WEDGE_COSINE = 0.5
"""Two surfaces form a wedge if the dot product of their normals is below this."""

CRUSH_SINE = 0.2
"""Two closing surfaces at an angle with a smaller sine crush a body, and don't squirt it out."""

# Characters and aligned bodies

STANDING = 0.3
"""An aligned body stands on a surface whose normal has this much of gravity's up in it."""

ALIGN_REACH = 0.25
"""It looks for that surface within this share of its own diagonal."""

CEILING = -0.7
"""A normal with less of up in it than this is a ceiling's, not a wall's."""

DROP = 1.0
"""How far `drop_through` sinks a character into its floor. It must exceed ONE_WAY_SLOP."""

MIN_STEP = 0.2
"""Characters step over this much whatever their `step_height`, so sloppy seams don't stop them."""

CRUSH_DEPTH = 1.0
"""A character that a pinch leaves this deep in another body is crushed."""

OPPOSED = 0.5
"""Two surfaces pinch what is between them if their normals' dot product is below minus this."""

MAX_GRADIENT = 100.0
"""The steepest floor that a character is snapped down to, as rise over run."""

MIN_REDIRECTION = 0.1
"""The least cosine by which an overlap is divided when a character's normal replaces its own."""

OVERHANG = -0.1
"""A normal with less of up in it than this is under a corner, and not yet beside it."""

SMOOTH_COSINE, SMOOTH_SINE = 0.86, 0.51
"""A floor that bends by less than this at once, a little over 30°, is smooth enough to cling to."""

# The solver

RESTING_STEPS = 3.0
"""A hit slower than this many steps of gravity doesn't bounce."""

ARC_STRAY = 0.25
"""The share of its path's radius that a body is taken to have strayed from an arc, at most."""

SAME_SIDE = 0.5
"""Two circles keep their normal of the step's start if its dot product with today's is above."""

OVER_RELAXATION = 1.7
"""Resting contacts overshoot by this in early passes, which damps the swaying of deep piles."""

CROWD_RELIEF = 0.2
"""The share of its overlap that a body in a crowd sheds in a step. More makes a pile boil."""

CROWD_MEMORY = 0.8
"""The share of last step's pushes that a crowd starts from, so that deep piles spread out."""

HIGH_MASS_RATIO = 8.0
"""An island whose masses differ by more than this is also solved by conjugate gradients."""

CONVERGED = 1e-24
"""They stop when the squared error has fallen to this share."""

ENERGY_SLACK = 1.001
"""The solver may raise an island's root-mean-square speed by this factor."""

TRUSTED = 4.0
"""They may change a body's speed or place by this many times all the errors that they mend."""

REDUNDANT = 1e-8
"""Impulses that move their bodies by under this share of what each would alone cancel out."""

MAX_WARM_SCALE = 32.0
"""The most that a longer step scales last step's impulses by: impacts don't grow with it."""

# The rigid solver

CONTACT_CYCLES, CONTACT_DAMPING = 0.25, 10.0
"""An overlap is a spring with this many cycles in a substep, and this damping ratio."""

PUSH_OUT_SPEED = 200.0
"""The fastest that it pushes an overlap out, in pixels a second."""

RIGID_SLOP = 0.5
"""A rotating body that the springs leave deeper than this in terrain is put back this deep."""

THINNEST_SLICE = 0.1
"""The least distance that a slice of a turn takes a shape's far end, however thin it is."""

LINEAR_TURN = 0.1
"""Over a greater turn, a separation can't be worked back from its rate of change."""

CONE_REACH, CONE_LIFT = 0.05, 5e-5
"""How far beside a point, and above its tangent, to look for a neighbour that buries a normal."""

MANIFOLD_MARGIN = 2.0
"""A contact's second point counts if its gap is within this of the first's."""

SHOCK_TICK = 0.1
"""The time step of an impact's springs, in which one collision takes about 3."""

JOINT_CYCLES, JOINT_DAMPING = 0.25, 2.0
"""A joint's error is a spring with this many cycles in a substep, and this damping ratio."""

JOINT_REACH, JOINT_TWIST = 8.0, 0.25
"""A greater error, in pixels or radians, is corrected only as fast as this one would be."""

# Sleep

SLEEP_SPEED, SLEEP_SECONDS = 2.0, 0.5
"""An island sleeps once no point of it has moved faster than this, for that long."""

# Outlines and level files

STRAIGHT = 1e-10
"""The sine of a bend too slight to be a corner."""

TOUCHING = 1e-6
"""A point this near to another part of its outline touches it, whatever rounding did."""

ROUNDNESS = 1e-9
"""The stretch or skew, as a share of its size, up to which a circle stays a circle."""

CLOSING_PIXELS = 1.0
"""A polyline whose ends are nearer than this was meant to be closed."""

SNAP_PIXELS = 0.5
"""A vertex nearer than this to the edge of a tile of ordinary size was meant to be on it."""

SNAP_LEAST_SHARE = 1 / 128
"""That distance is at least this share of a large tile, which is drawn zoomed out."""

SNAP_MOST_SHARE = 1 / 16
"""It is at most this share of a tiny tile."""

SNAP_MOST_PIXELS = 0.95
"""It is never a whole pixel, so that a deliberate inset survives."""
