"""All that Python calls: the stages of a step, syncing, queries and reading back.

The compiler builds each `@entry` of these modules, and mypy takes their types from here.
"""

from .bulk import *
from .cells import *
from .explosions import *
from .functions import *
from .hits import *
from .impulses import *
from .joints import *
from .nearest import *
from .painting import *
from .pixels import *
from .queries import *
from .sleep import *
from .snapshots import *
from .step import *
from .sync import *
