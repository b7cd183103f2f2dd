"""Draws the manual's pictures from what ecsphys really computes: python docs/pictures.py"""

import argparse
import io
import runpy
from pathlib import Path

import esper
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Polygon, Rectangle
from PIL import Image

import ecsphys
from ecsphys import Body, Config, Contact, Edge, GridCell, Shape, Tile, TileMap, Transform, Vec2

INK, FAINT, STONE = "#27313f", "#d9dee5", "#aab4c2"
BLUE, ORANGE, GREEN, RED = "#2f6fd0", "#ec8a1c", "#1f9d6b", "#d63a4a"
PALE_BLUE, PALE_ORANGE = "#dbe8fb", "#fdebd2"

# Drawing
DOCS, SVG = Path(__file__).parent, "http://www.w3.org/2000/svg"


def panels(size, titles, across, up):
    """A figure, and a bare, undistorted panel for each title."""
    figure = Figure(size, dpi=110, layout="constrained")
    row = figure.subplots(1, len(titles), squeeze=False)[0]
    for panel, title in zip(row, titles, strict=True):
        panel.set(xlim=across, ylim=up, aspect="equal")
        panel.set_title(title, color=INK, size=12)
        panel.axis("off")
    return figure, row


def legend(figure, handles):
    figure.legend(
        handles=handles, loc="outside lower center", ncols=4, frameon=False, labelcolor=INK
    )


def label(panel, at, text, color=INK, **style):
    panel.text(*at, text, color=color, **{"ha": "center", "va": "center", "size": 10} | style)


def line(panel, points, color, width=1.0, **style):
    panel.plot(*zip(*points, strict=True), color=color, lw=width, **style)


def arrow(panel, start, move, color=RED):
    style = {"arrowstyle": "-|>", "color": color, "lw": 2, "shrinkA": 0, "shrinkB": 0}
    panel.annotate("", Vec2(*start) + move, start, arrowprops=style, zorder=9)


def corners(shape, transform):
    """A simple shape's points in the world."""
    (outline,) = shape.outlines
    return [transform.position + point.rotated(transform.angle) for point in outline.points]


def draw_shape(panel, shape, transform, color, alpha=0.4, **style):
    points = corners(shape, transform)
    style = {"fc": (color, alpha), "ec": color, "lw": 1.5, "zorder": 3} | style
    if shape.kind == "circle":
        panel.add_patch(Circle(points[0], shape.pieces[0].radius, **style))
    else:
        panel.add_patch(Polygon(points, **style))


def draw_tile(panel, tile, corner, size, color=STONE):
    panel.add_patch(Rectangle(corner, size, size, fill=False, ec=FAINT))
    points = [point * size + corner for point in tile.outline()]
    if tile == Tile.ONE_WAY:
        line(panel, points, color, 3, solid_capstyle="butt")
    elif points:
        panel.add_patch(Polygon(points, fc=color, lw=0))


def draw_map(panel, tilemap):
    size = tilemap.tile_size
    for column, row in np.ndindex(tilemap.columns, tilemap.rows):
        draw_tile(panel, tilemap[column, row], (column * size, row * size), size)


def new_world(**settings):
    esper.clear_database()
    return ecsphys.install(Config(**settings))


# The pictures


def grids():
    size = 40
    figure, row = panels((8, 3.7), ["Regular grid", "Loose grid"], (-1, 241), (-1, 201))
    others = [(30, 170), (62, 58), (140, 146), (205, 172), (158, 70), (212, 28), (22, 22)]
    for panel, grid in zip(row, ("regular", "loose"), strict=True):
        new_world(grid=grid, cell_size=size)
        chosen = esper.create_entity(Transform(112, 88), Shape.circle(17), Body())
        for number, at in enumerate(others):
            shape = Shape.box(22, 18) if number % 2 else Shape.circle(11)
            esper.create_entity(Transform(*at, angle=number), shape, Body())
        esper.process(0)
        held = set(esper.component_for_entity(chosen, GridCell).cells)
        reach = (-1, 0, 1) if grid == "loose" else (0,)
        searched = {(x + dx, y + dy) for x, y in held for dx in reach for dy in reach}
        for cell in np.ndindex(6, 5):
            fill = "#a9c7f3" if cell in held else PALE_BLUE if cell in searched else "white"
            panel.add_patch(Rectangle(Vec2(*cell) * size, size, size, fc=fill, ec=STONE, lw=0.6))
        for entity, (shape, place, cell) in esper.get_components(Shape, Transform, GridCell):
            color = BLUE if entity == chosen else ORANGE if searched & {*cell.cells} else STONE
            draw_shape(panel, shape, place, color, 0.7)
            if grid == "loose":
                panel.plot(place.x, place.y, ".", color=INK, ms=4, zorder=4)
    keys = {
        "Holds the blue ball": "#a9c7f3",
        "It also searches here": PALE_BLUE,
        "Found: bounds are compared": ORANGE,
    }
    legend(figure, [Patch(color=color, label=text) for text, color in keys.items()])
    return figure


def draw_shadows(panel, axis, distance, first, second):
    """Two outlines' shadows on an axis that lies `distance` aside. Gives their overlap."""
    aside = axis.perpendicular()
    spans = []
    for points, color, shift in ((first, ORANGE, 1.3), (second, BLUE, -1.3)):
        ends = min(points, key=axis.dot), max(points, key=axis.dot)
        feet = [end.project(axis) + aside * (distance + shift) for end in ends]
        line(panel, feet, color, 3, solid_capstyle="butt")
        for end, foot in zip(ends, feet, strict=True):
            line(panel, [end, foot], color, 0.6, alpha=0.45, ls=":")
        spans.append([axis.dot(end) for end in ends])
    lows, highs = zip(*spans, strict=True)
    extent = (min(lows) - 6, max(highs) + 6)
    line(panel, [axis * along + aside * distance for along in extent], STONE, 0.8, zorder=1)
    return max(lows), min(highs)


def axes():
    titles = ["Apart: one axis has a gap", "Overlapping: the least overlap wins"]
    figure, row = panels((8.4, 4.3), titles, (-92, 82), (-54, 108))
    ramp, origin = Shape.polygon([(-30, -30), (40, -30), (-30, 40)]), Transform()
    box = Shape.box(34, 34)
    slant = Vec2(1, 1).normalized()
    for panel, place in zip(row, (Transform(33, 33), Transform(11, 11)), strict=True):
        draw_shape(panel, ramp, origin, BLUE)
        draw_shape(panel, box, place, ORANGE)
        outlines = corners(box, place), corners(ramp, origin)
        draw_shadows(panel, Vec2(1, 0), -48, *outlines)
        draw_shadows(panel, Vec2(0, 1), -68, *outlines)
        start, end = draw_shadows(panel, slant, 68, *outlines)
        overlap = ecsphys.collide(box, place, ramp, origin)
        color = RED if overlap else GREEN
        aside = slant.perpendicular()
        line(panel, [slant * at + aside * 73 for at in (start, end)], color, 4)
        caption = slant * (start + end) / 2 + aside * 82
        label(panel, caption, "depth" if overlap else "gap", color, rotation=45)
        if overlap:
            arrow(panel, corners(box, place)[0], overlap.penetration)
            label(panel, (-4, -13), "penetration", RED)
    return figure


def voronoi():
    figure, (panel,) = panels((6.4, 4), [""], (-125, 125), (-72, 76))
    polygon = Shape.polygon([(-52, -26), (36, -32), (56, 8), (4, 38), (-44, 22)])
    points = corners(polygon, Transform())
    faces = list(zip(points, points[1:] + points[:1], strict=True))
    rays = [(a - b).perpendicular().normalized() * 400 for a, b in faces]
    for number, (a, b) in enumerate(faces):
        ray, before = rays[number], rays[number - 1]
        panel.add_patch(Polygon([a, b, b + ray, a + ray], fc=PALE_BLUE, ec="white"))
        panel.add_patch(Polygon([a, a + before, a + ray], fc=PALE_ORANGE, ec="white"))
    draw_shape(panel, polygon, Transform(), STONE, 1, ec=INK)
    ball = Shape.circle(23)
    for place, color in ((Transform(37, 34), BLUE), (Transform(-61, -33), ORANGE)):
        overlap = ecsphys.collide(ball, place, polygon, Transform())
        draw_shape(panel, ball, place, color)
        axis = [place.position + overlap.normal * along for along in (-42, 42)]
        line(panel, axis, INK, ls="--", zorder=4)
        panel.plot(place.x, place.y, "o", color=INK, ms=4, zorder=10)
        arrow(panel, place.position, overlap.penetration)
    keys = [
        Patch(color=PALE_BLUE, label="Nearest to a face"),
        Patch(color=PALE_ORANGE, label="Nearest to a vertex"),
        Line2D([], [], color=INK, ls="--", lw=1, label="Axis"),
        Line2D([], [], color=RED, lw=2, label="Penetration"),
    ]
    legend(figure, keys)
    return figure


def borders():
    tilemap = TileMap.from_text(
        r"""
        ............
        ##..........
        ##L..../#\..
        ####_./####.
        ############
        """,
        tile_size=1,
    )
    figure, (panel,) = panels((7.6, 3.6), [""], (-0.1, 12.1), (-0.1, 5.1))
    draw_map(panel, tilemap)
    colors = {Edge.SOLID: BLUE, Edge.INTERESTING: ORANGE}
    sides = ((0, 0), (0, 1)), ((1, 0), (1, 1)), ((0, 0), (1, 0)), ((0, 1), (1, 1))
    for cell in np.ndindex(tilemap.columns, tilemap.rows):
        for edge, ends in zip(tilemap.edges(*cell), sides, strict=True):
            points = [Vec2(*cell) + end for end in ends]
            if edge == Edge.EMPTY:
                line(panel, points, FAINT)
            else:
                line(panel, points, colors[edge], 3, zorder=3)
    keys = [Line2D([], [], color=color, lw=3, label=edge.name) for edge, color in colors.items()]
    legend(figure, [Line2D([], [], color=FAINT, label="EMPTY"), *keys])
    return figure


def seam():
    titles = ["The next tile alone pushes it back", "The floor as a whole pushes it up"]
    figure, (alone, whole) = panels((8, 2.9), titles, (-1, 49), (-1, 31))
    floor, box, place = TileMap.from_text("###", 16), Shape.box(16, 16), Transform(27, 19)
    tile = Shape.box(16, 16), Transform(40, 8)
    new_world()
    esper.create_entity(Transform(), floor)
    slider = esper.create_entity(place, box, Body())
    esper.process(0)
    (hit,) = esper.component_for_entity(slider, Contact)
    for panel, found in ((alone, ecsphys.collide(box, place, *tile)), (whole, hit)):
        draw_map(panel, floor)
        draw_shape(panel, box, place, ORANGE, 0.55)
        arrow(panel, (8, 22), (8, 0), INK)
        label(panel, (11, 25), "sliding")
        arrow(panel, corners(box, place)[1], found.penetration)
    draw_shape(alone, *tile, BLUE, 0, zorder=2)
    draw_shape(whole, Shape.box(48, 16), Transform(24, 8), BLUE, 0, zorder=2)
    return figure


def tiles():
    figure, (panel,) = panels((9, 7.3), [""], (-0.3, 14.6), (-10.3, 1.8))
    characters = {tile: character for character, tile in reversed(TileMap.LEGEND.items())}
    for tile in Tile:
        # The first row has three tiles, and each family of four then takes half a row.
        row, column = divmod(tile + (tile > Tile.ONE_WAY), 8)
        x, y = column * 1.75 + (column > 3) * 0.7, row * -2.4
        draw_tile(panel, tile, (x, y), 1, BLUE)
        family, _, corner = tile.name.rpartition("_")
        if tile > Tile.ONE_WAY and column % 4 == 0:
            label(panel, (x, y + 1.3), family, ha="left", size=11, weight="bold")
        label(panel, (x + 0.5, y - 0.25), f"_{corner}" if tile > Tile.ONE_WAY else tile.name)
        if tile in characters:
            style = {"family": "monospace", "weight": "bold", "size": 13}
            label(panel, (x + 1.22, y + 0.5), characters[tile], ORANGE, **style)
    return figure


def sweep():
    figure, (panel,) = panels((7.6, 2.7), [""], (-20, 330), (-32, 84))
    ball, velocity, dt = Shape.circle(7, bounce=1), Vec2(290, -170) * 60, 1 / 60
    walls = [Shape.segment((20, y), (300, y)) for y in (-20, 60)]
    new_world()
    for wall in walls:
        esper.create_entity(Transform(), wall)
        line(panel, corners(wall, Transform()), INK, 1.5)
    start, place = Transform(0, 30), Transform(0, 30)
    flyer = esper.create_entity(place, ball, Body(*velocity))
    esper.process(dt)
    hits = sorted(esper.component_for_entity(flyer, Contact), key=lambda hit: hit.point.x)
    bounces = [hit.point + hit.normal * ball.pieces[0].radius for hit in hits]
    line(panel, [start.position, *bounces, place.position], BLUE, ls="--")
    for hit, centre in zip(hits, bounces, strict=True):
        draw_shape(panel, ball, Transform(*centre), BLUE, 0.1, lw=0.8)
        panel.plot(*hit.point, "o", color=RED, ms=5, zorder=5)
        label(panel, hit.point - hit.normal * 8, "hit", RED)
    for at, text in ((start, "start of\nthe step"), (place, "end of\nthe step")):
        draw_shape(panel, ball, at, BLUE, 0.7)
        label(panel, at.position + Vec2(0, 19), text)
    return figure


def joints():
    """Each kind, soon after it is let go."""
    panels = []
    for number, scene in enumerate(runpy.run_path(str(DOCS / "joint_pictures.py"))["SCENES"]):
        physics = new_world(gravity=(0, -900))
        joint, *others = scene()
        for each in (joint, *others):
            esper.create_entity(each)
        for _ in range(26):
            esper.process(1 / 60)
        title = type(joint).__name__ + " as a winch" * (scene.__name__ == "winch")
        panels.append(
            f'<svg x="{number % 4 * 220}" y="{number // 4 * 220}" width="218" height="218">'
            f'{physics.to_svg(view=(-54, -267, 275, 62))}<text x="109" y="20">{title}</text></svg>'
        )
    style = 'font-family="sans-serif" font-size="15" text-anchor="middle" fill="#e8ecf5"'
    return f'<svg xmlns="{SVG}" width="880" height="660" {style}>{"".join(panels)}</svg>'


def world():
    example = (DOCS / "window.md").read_text(encoding="utf-8").split("```")[1]
    esper.clear_database()
    exec(example.removeprefix("python").replace("ecsphys.show()", ""), names := {})
    for _ in range(60):
        esper.process(1 / 60)
    return names["physics"].to_svg(view=(-220, -30, 220, 220), overlay=True)


def save(figure, path):
    """Write a figure with a palette, to keep the file small."""
    full = io.BytesIO()
    figure.savefig(full, format="png")
    Image.open(full).convert("RGB").quantize(256).save(path, optimize=True)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DOCS / "img")
    folder = parser.parse_args(arguments).folder
    folder.mkdir(parents=True, exist_ok=True)
    for picture in (grids, axes, voronoi, borders, seam, tiles, sweep):
        save(picture(), folder / f"{picture.__name__}.png")
    for picture in (joints, world):
        (folder / f"{picture.__name__}.svg").write_text(picture(), encoding="utf-8")


if __name__ == "__main__":
    main()
