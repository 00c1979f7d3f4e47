"""Models, and the one gate through which they are asked."""
