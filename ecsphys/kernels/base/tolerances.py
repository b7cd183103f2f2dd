"""The tolerances that several modules share. One with a single user is beside that user.

Lengths are in pixels, for a shape of the typical size. An *epsilon* is `Probe.tolerance`: EPSILON
at the probe's scale, or more far from the origin.
"""

# Scale

TYPICAL_SIZE = 32.0
"""A shape of this size has a `ShapeRecord.scale` of 1, and any other has one in proportion.

Every tolerance is multiplied by that scale, so a scene plays the same in pixels, metres or any
other unit. Even one that only allows for rounding would otherwise decide a tie in another way.
"""

THINNEST_ASPECT = 16.0
"""A shape's size is the geometric mean of its sides, of which neither counts as over this many
times the other."""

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

SAME_SHARE = 1e-9
"""Two speeds, lengths or times that differ by a smaller share are the same."""

ROUNDING_SPEED = 1e-6
"""An impulse that changes a speed by less is no load. Much depends on whether a contact has one."""

SAME_POINT = 1e-9
"""The points of an outline that differ by less are the same, at any scale."""

TINY = 1e-300
"""A square is taken to be at least this, so that it can divide."""

NO_TIME = 1e-12
"""A share of a step that is smaller than this is not worth a sweep."""

FLOAT32_ERROR = 1.2e-7
"""Bounds are kept as 32-bit floats, widened by this share to make up for it."""

# Ties

VERTEX_AXIS_BIAS = 1e-4
"""Epsilons by which the axis through two vertices must beat a face's normal."""

# Contacts

MARGIN = 0.5
"""Shapes this close are given to the solver, so a pile keeps its impulses from step to step.

`ShapeRecord.margin` is this times the scale, and a pair takes the lesser of its two.
"""

REST_GAP = 0.05
"""A contact that has begun lasts until the gap is wider than this."""

SAME_SURFACE = 0.7
"""A contact continues last step's if the dot product of their normals is above this."""

LIP = 0.1
"""The share of a margin by which two corners may overlap sideways, and still pass."""

PRESS_DEPTH = 1e-4
"""How far a body is pressed into a surface to learn whether that surface is really in its way."""

GATHER_MARGINS = 4.0
"""Pieces within this many margins are placed at first. That covers a resting body's way out."""

# Depenetration

SQUEEZE_SHARE = 0.5
"""The share of a slow move by which a squeezed body's way out may cut into a solid."""

# Sweeps

CAST_DEPTH = 4.0
"""A cast must go this many epsilons into a shape to hit it, so it glides over flush seams."""

PRESSED = 0.5
"""A sweep pressed a body on a surface if that much of its normal is in the normals it met."""

SLOW_SHARE = 0.8
"""A body that moves under this share of half its thickness can't get its middle past a wall."""

GRAZING = 1e-3
"""A body that meets a concave arc at a smaller sine is following it, and doesn't bounce."""

WEDGE_COSINE = 0.5
"""Two surfaces form a wedge if the dot product of their normals is below this."""

CRUSH_SINE = 0.2
"""Two closing surfaces at an angle with a smaller sine crush a body, and don't squirt it out."""

# Characters and aligned bodies

CEILING = -0.7
"""A normal with less of up in it than this is a ceiling's, not a wall's."""

MIN_STEP = 0.4
"""Characters step over this much whatever their `step_height`, so sloppy seams don't stop them."""

MIN_REDIRECTION = 0.1
"""The least cosine by which an overlap is divided when a character's normal replaces its own."""

OVERHANG = -0.1
"""A normal with less of up in it than this is under a corner, and not yet beside it."""

SMOOTH_COSINE, SMOOTH_SINE = 0.86, 0.51
"""A floor that bends by less than this at once, a little over 30°, is smooth enough to cling to."""

# The solver

HIGH_MASS_RATIO = 8.0
"""An island whose masses differ by more than this needs more than Gauss-Seidel passes."""

BRUSHING = 3.01
"""A body that rises or falls faster than this many steps of gravity isn't resting. With a whole
number, rounding would decide for one that falls from rest."""

HOVERING = 0.1
"""A body that is held up rises or falls at under this share of a step's gravity."""

CHURNING = 64
"""An island churns if more of its bodies than this go further than a slow move in the step."""

# The rigid solver

DULL = 0.3
"""A heap doesn't pass on a hit with less bounce, which would give back under 1% of its energy."""

SOON = 1.1
"""A hit that seems to be this many substeps off may come in this one, by gravity or a joint."""

PUSH_OUT_SPEED = 200.0
"""The fastest that a contact pushes a jointed body out of an overlap, in pixels a second."""

RIGID_SLOP = 0.5
"""A rotating body that the springs leave deeper than this in terrain is put back this deep."""

JOINT_REACH, JOINT_TWIST = 24.0, 0.25
"""A greater error, in pixels or radians, is corrected only as fast as this one would be."""

LODGED = 0.25
"""Two bodies that stay this share of a slow move deep in each other must be parted."""
