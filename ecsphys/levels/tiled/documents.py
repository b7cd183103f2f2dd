"""Reads any Tiled file. XML is rewritten in the JSON format's layout, so one reader serves both."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers import expat

from ...checks import not_utf8, shown
from ..errors import LevelError
from ..fields import Fields
from ..files import first_symbol, parse_json, read_bytes
from ..limits import MAX_DEPTH, MAX_XML_ELEMENTS

# Old JSON files don't state their type, but each type has a field that the others lack.
_TELLTALES = {"layers": "map", "object": "template", "tilewidth": "tileset"}
_LAYERS = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_ENCODING_ERRORS = (
    expat.errors.XML_ERROR_INCORRECT_ENCODING,
    expat.errors.XML_ERROR_UNKNOWN_ENCODING,
)


def read_document(path: Path, kind: str) -> Fields:
    """Read a "map", "tileset" or "template", telling XML from JSON by content."""
    content = read_bytes(path)
    symbol = first_symbol(content)
    if symbol == b"<":
        root = _XmlReader().read(content)
        found, document = root.tag, Fields(root.fields)
    elif symbol in (b"{", b"["):
        document = parse_json(content)
        if "jsonVersion" in document or "layerInstances" in document:
            raise LevelError("this is an LDtk file; call load_ldtk")
        guess = next((kind for key, kind in _TELLTALES.items() if key in document), "document")
        found = document.text("type", guess)
    else:
        raise LevelError(
            f"this is neither XML nor JSON, as it starts with {content[:20]!r}; "
            f"save the {kind} from Tiled as one of them"
        )
    if found != kind:
        raise LevelError(f"a Tiled {kind} is needed, but this is a {shown(found)}")
    return document


@dataclass(slots=True)
class _Element:
    tag: str
    fields: dict[str, Any]
    text: io.StringIO | None = None
    lists: dict[str, list[Any]] = field(default_factory=dict)

    def append(self, key: str, item: object) -> None:
        self.lists.setdefault(key, []).append(item)

    def write(self, text: str) -> None:
        self.text = self.text or io.StringIO()
        self.text.write(text)


class _XmlReader:
    """Folds each element into its parent as it closes, so that no tree of cells is ever built."""

    def __init__(self) -> None:
        self._open = [_Element("", {})]
        self._elements = 0

    def read(self, content: bytes) -> _Element:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        # Declared entities and attributes can make a small file expand without bound. The DOCTYPE
        # of an old Tiled map declares neither.
        parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
        try:
            parser.Parse(content, True)
        except LevelError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            # The last two come from Python's codecs, for an encoding that expat can't use.
            raise LevelError(_xml_problem(parser, content, error)) from None
        root: _Element = self._open[0].lists["root"][0]
        return root

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += not _is_cell(tag, self._open[-1])
        if self._elements > MAX_XML_ELEMENTS:
            raise LevelError(f"the XML has over {MAX_XML_ELEMENTS:,} elements; split the map")
        if len(self._open) > MAX_DEPTH:
            raise LevelError(f"the XML is nested more than {MAX_DEPTH} deep; use fewer groups")
        self._open.append(_Element(tag, attributes))

    def _characters(self, text: str) -> None:
        if self._open[-1].tag in ("data", "chunk", "property", "item"):
            self._open[-1].write(text)

    def _end(self, _tag: str) -> None:
        element = self._open.pop()
        element.fields.update(element.lists)
        if len(self._open) == 1:
            self._open[0].append("root", element)
        else:
            _fold(element, self._open[-1])


def _xml_problem(parser: expat.XMLParserType, content: bytes, error: Exception) -> str:
    """Word the error for a file that expat has refused."""
    reason, index = expat.ErrorString(parser.ErrorCode), parser.ErrorByteIndex
    if reason in _ENCODING_ERRORS:
        return (
            f"the XML can't be read in the encoding that it declares ({error}); "
            'save it as UTF-8, with encoding="UTF-8" in its first line'
        )
    if reason == expat.errors.XML_ERROR_MISPLACED_XML_PI:
        return (
            f"the <?xml ...?> declaration is on line {parser.ErrorLineNumber}, but must open the "
            "file; remove whatever is before it, even blank lines"
        )
    # expat reports a byte that isn't text as it does any other stray character.
    if content[index : index + 4].decode(errors="replace").startswith(("\ufffd", "\0")):
        return not_utf8(content, index)
    return f"the XML is cut short or corrupt ({error}); save it again"


def _refuse_declaration(*_: object) -> None:
    raise LevelError("the XML declares entities or attributes; remove its DOCTYPE")


def _is_cell(tag: str, parent: _Element) -> bool:
    return tag == "tile" and parent.tag in ("data", "chunk")


def _fold(element: _Element, parent: _Element) -> None:
    """Give `parent` what the JSON format has in place of this child."""
    tag, fields = element.tag, element.fields
    text = element.text.getvalue() if element.text else ""
    if _is_cell(tag, parent):
        parent.write(fields.get("gid", "0") + ",")
    elif (parent.tag, tag) in (
        ("tile", "objectgroup"),
        ("template", "object"),
        ("template", "tileset"),
        ("tileset", "tileoffset"),
    ):
        parent.fields[tag] = fields
    elif tag in _LAYERS:
        parent.append("layers", {**fields, "type": _LAYERS[tag]})
    elif tag in ("tileset", "tile", "object"):
        parent.append(tag + "s", fields)
    elif tag == "chunk":
        parent.append("chunks", {**fields, "data": text})
    elif tag == "data":
        parent.fields.update(
            {key: fields.get(key) for key in ("encoding", "compression", "chunks")}
        )
        parent.fields["data"] = text
    elif tag == "image":
        parent.fields["image"] = fields.get("source", "")
        parent.fields.update(imagewidth=fields.get("width"), imageheight=fields.get("height"))
    elif tag in ("property", "item"):
        parent.append(tag, {"value": fields.get("item", text), **fields})
    elif tag == "properties":
        parent.fields["properties"] = fields.get("property")
    elif tag in ("polygon", "polyline"):
        pairs = fields.get("points", "").replace(", ", ",").split()
        parent.fields[tag] = [dict(zip("xy", pair.split(",", 1), strict=False)) for pair in pairs]
    elif tag in ("ellipse", "capsule", "point", "text"):
        parent.fields[tag] = True
