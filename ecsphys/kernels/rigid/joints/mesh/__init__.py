"""Iterates the joints of a mechanism whose factors would fill in too much, such as a net."""
