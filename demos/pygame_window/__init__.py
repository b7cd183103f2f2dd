"""The window, its shared controls and the base of the views, for demos drawn with pygame."""
