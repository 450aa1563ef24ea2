"""Opens ONNX graphs in onnxruntime."""

import onnxruntime

keep_memory = True
"""Whether a session keeps the most memory that any photo took. That makes it a fifth quicker."""


def session(graph: bytes) -> onnxruntime.InferenceSession:
    """A session runs on its caller's thread, so that photos can run side by side."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Photos come in every size, and a memory plan would be kept for each.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = keep_memory
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
