"""Loads an ONNX graph in onnxruntime, the same way for stored models and exported ones."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import onnxruntime


def runtime_session(graph: bytes) -> "onnxruntime.InferenceSession":
    """Return a session that runs the graph on one thread of the CPU, and logs only fatal errors."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
