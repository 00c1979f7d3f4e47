"""Chat models: a prompt and some fields in, one validated reply out."""
