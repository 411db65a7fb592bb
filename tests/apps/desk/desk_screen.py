"""A stand-in for the browser."""

import json


class Screen:
    """Keeps the parts as the browser does, from the posts alone."""

    def __init__(self, game, *, least=True):
        self.desk, self.parts, self.posts = game.explore(), {}, []
        self.controller = self.desk.controller
        self.controller.listeners["screen"] = self.receive
        self.order("open")
        if least:  # It is much the quicker search, and most tests need only some repair.
            self.order("aim", least=True)

    def receive(self, news):
        self.posts.append(news := json.loads(json.dumps(news)))
        kept = {name: part for name, part in self.parts.items() if name not in news["gone"]}
        self.parts = kept | news["changed"]

    def order(self, do, *, wait=True, **details):
        self.controller.take({"do": do, **details})
        if wait:
            self.controller.wait()

    def enter(self, path, text, **options):
        self.order("enter", path=path, text=text, **options)

    @property
    def badges(self):
        return [text for _, text in self.parts["tally"]["badges"]]

    def press(self, part, label):
        """Answer a message with one of its buttons."""
        self.order(**dict(self.parts[part]["buttons"])[label])
