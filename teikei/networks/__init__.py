"""The two networks that read word pieces: a small one for whole programmes, and an encoder for doubtful keys."""

import os
from typing import Literal

Network = Literal["small", "encoder"]

# ONNX Runtime reports to its maker unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
