"""The default runtime on a CPU: ONNX Runtime, on graphs that are built from published weights."""
