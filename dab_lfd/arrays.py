"""Names for the kinds of array that cross module borders. Docstrings give their shapes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Image = NDArray[np.uint8]
"""An RGB picture, (height, width, 3)."""
