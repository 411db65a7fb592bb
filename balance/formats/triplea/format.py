"""TripleA maps."""

import re
from typing import Any

from balance.design.design import Design
from balance.design.errors import at, bad_input
from balance.formats.format import Format, ImportOptions, NewGame
from balance.formats.imported import Reading
from balance.formats.onto.original import Original
from balance.formats.source import Upload
from balance.formats.triplea.new_game import start_map
from balance.formats.triplea.original import OriginalMap
from balance.formats.triplea.reading import SYSTEM
from balance.store.workspace import Workspace

_START = re.compile(rb"\s*(?><!--.*?-->\s*)*+<(\?xml|!DOCTYPE\s+game|game[\s>])", re.I | re.S)


class MapFormat:
    def recognises(self, source: Any) -> bool:
        if not isinstance(source, Upload):
            return False
        start = source.content[:100_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
        return source.name.lower().endswith(".xml") or bool(_START.match(start))

    def start_game(
        self, workspace: Workspace, source: Any, name: str, options: ImportOptions
    ) -> NewGame:
        return start_map(workspace, source, name, options)

    def lay_over(
        self, design: Design, source: Any, options: ImportOptions
    ) -> tuple[Design, Reading]:
        cause = "XML is read as a TripleA map, which brings its own rules and so is a new game"
        hint = "Use --as NAME, or balance.import_game(file, name) in Python."
        raise bad_input(source.name, cause, hint)

    def original(
        self, design: Design, upload: Upload, options: ImportOptions, *, laid_over: bool
    ) -> Original:
        if options.system != SYSTEM:
            cause = "it is a TripleA map, and this game was not imported from one"
            raise bad_input(upload.name, cause, "Name the map's game with --game.")
        with at(upload.name):
            return OriginalMap.read(upload.content, options.player, design.schema)


FORMAT: Format = MapFormat()
