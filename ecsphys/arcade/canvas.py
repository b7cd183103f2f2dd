"""Draws marks with OpenGL, through the active camera."""

import abc
import functools

import arcade
import numpy as np
import pyglet
from arcade.application import Window
from arcade.gl import BufferDescription

from ..drawing import View
from ..drawing.marks import Marks

_INSTANCE = np.dtype(
    [("points", np.complex64, 4), ("radius", "f4"), ("stroke", "f4"), ("color", "<u4")]
)

_VERTEX_SHADER = """
#version 330
uniform vec4 to_clip;
uniform float pixel;
in vec4 in_ab;
in vec4 in_cd;
in vec2 in_size;
in vec4 in_color;
out vec2 local;
flat out vec3 size;
flat out vec4 color;

void main() {
    vec2 a = in_ab.xy, b = in_ab.zw, point;
    float span = distance(a, b);
    // The strip's order, b c a d, cuts a quad along a-c, so a fan from a need not be convex.
    vec2 corner = vec2(gl_VertexID < 2 ? 1.0 : -1.0, gl_VertexID % 2 == 1 ? 1.0 : -1.0);
    local = vec2(0.0);
    if (in_size.x < 0.0) {
        point = corner.y < 0.0 ? (corner.x < 0.0 ? a : b) : (corner.x < 0.0 ? in_cd.zw : in_cd.xy);
    } else {
        vec2 along = span > 0.0 ? (b - a) / span : vec2(1.0, 0.0);
        float reach = in_size.x + (0.5 * in_size.y + 1.0) * pixel;
        point = (corner.x < 0.0 ? a : b)
            + reach * (corner.x * along + corner.y * vec2(-along.y, along.x));
        local = corner * vec2(0.5 * span + reach, reach) / pixel;
    }
    size = vec3(0.5 * span / pixel, in_size.x / pixel, in_size.y);
    color = in_color;
    gl_Position = vec4(mat2(to_clip.xy, to_clip.zw) * point, 0.0, 1.0);
}
"""

_FRAGMENT_SHADER = """
#version 330
in vec2 local;
flat in vec3 size;  // half the length, the radius and the stroke, all in screen pixels
flat in vec4 color;
out vec4 fragment;

void main() {
    float outside = length(vec2(max(abs(local.x) - size.x, 0.0), local.y)) - size.y;
    float cover = size.z > 0.0 ? 0.5 * size.z + 0.5 - abs(outside) : 0.5 - outside;
    fragment = vec4(color.rgb, color.a * (size.y < 0.0 ? 1.0 : clamp(cover, 0.0, 1.0)));
}
"""


def _current_gl_context() -> object:
    """Return pyglet's current context. arcade 3 uses pyglet 2, and arcade 4 uses pyglet 3."""
    if pyglet.version.startswith("2."):
        return pyglet.gl.current_context
    return pyglet.graphics.api.core.current_context  # type: ignore[attr-defined, unused-ignore]


def _current_context() -> arcade.ArcadeContext:
    """Return the context of the window being drawn, which `arcade.get_window()` may not be."""
    current = _current_gl_context()
    for window in pyglet.app.windows:
        if window.context is current and isinstance(window, Window):
            return window.ctx
    return arcade.get_window().ctx


def _view_of(ctx: arcade.ArcadeContext) -> View:
    """Return the part of the world that the active 2D camera shows."""
    projection, view = (np.reshape(m, (4, 4)).T for m in (ctx.projection_matrix, ctx.view_matrix))
    return View.through(projection @ view, *ctx.viewport[2:])


class Canvas:
    """Holds the shader and the buffer that draw marks in one window."""

    def __init__(self, ctx: arcade.ArcadeContext) -> None:
        self._ctx = ctx
        self._program = ctx.program(vertex_shader=_VERTEX_SHADER, fragment_shader=_FRAGMENT_SHADER)
        self._buffer = ctx.buffer(reserve=_INSTANCE.itemsize, usage="stream")
        names = ["in_ab", "in_cd", "in_size", "in_color"]
        layout = BufferDescription(self._buffer, "4f 4f 2f 4f1", names, instanced=True)
        self._geometry = ctx.geometry([layout], mode=ctx.TRIANGLE_STRIP)

    def draw(self, marks: Marks, view: View) -> None:
        if len(marks) == 0:
            return
        ctx = self._ctx
        instances = np.empty(len(marks), _INSTANCE)
        # 32-bit floats would make shapes shake far from the origin, so the view becomes the origin.
        instances["points"] = marks["points"] - view.centre
        for name in ("radius", "stroke", "color"):
            instances[name] = marks[name]
        self._buffer.orphan(size=instances.nbytes)
        self._buffer.write(instances.tobytes())
        self._program["to_clip"], self._program["pixel"] = view.to_clip, view.pixel
        before = ctx.blend_func
        # The default blend also mixes alpha, which leaves holes in an opaque target.
        ctx.blend_func = ctx.SRC_ALPHA, ctx.ONE_MINUS_SRC_ALPHA, ctx.ONE, ctx.ONE_MINUS_SRC_ALPHA
        try:
            with ctx.enabled_only(ctx.BLEND):
                self._geometry.render(self._program, vertices=4, instances=len(marks))
        finally:
            ctx.blend_func = before


class Drawer(abc.ABC):
    """Adds `draw` to a class that has a `marks` method."""

    @abc.abstractmethod
    def marks(self, view: View, fraction: float | None = None) -> Marks:
        """Return the marks to draw in one frame, for the part of the world in `view`."""

    @functools.cached_property
    def _canvases(self) -> dict[arcade.ArcadeContext, Canvas]:
        """Each window's canvas, made on first use so that a drawer can be made before a window."""
        return {}

    def draw(self, fraction: float | None = None) -> None:
        """Draw the world's shapes in the current window, through its active camera.

        With a `fraction` from 0 to 1, such as `FixedStep.fraction`, shapes are drawn that far
        through the latest step. By default they are drawn where they are now.
        """
        ctx, canvases = _current_context(), self._canvases
        if ctx not in canvases:
            for old in [each for each in canvases if each.window not in pyglet.app.windows]:
                del canvases[old]
            canvases[ctx] = Canvas(ctx)
        view = _view_of(ctx)
        # A game's subclass may have a `marks` that takes only the view.
        marks = self.marks(view) if fraction is None else self.marks(view, fraction)
        canvases[ctx].draw(marks, view)
