"""Sound from microphones and files, as 16 kHz mono floats."""

import numpy as np
from numpy.typing import NDArray

RATE = 16_000  # samples per second

Samples = NDArray[np.float32]
