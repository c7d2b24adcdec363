"""The built-in Xatrobots teams. They assume the default energy costs."""
