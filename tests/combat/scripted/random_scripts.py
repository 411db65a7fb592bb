"""Seeded random scripts that use the whole language and never fault."""

from random import Random


class Writer:
    def __init__(self, seed, *, turn=True):
        self.random, self.turn = Random(seed), turn
        self.units, self.functions = ["attacker", "defender"], []

    def one_of(self, *forms):
        return self.random.choice(forms)()

    def unit(self):
        return self.random.choice(self.units)

    def army(self):
        return self.random.choice(["attackers", "defenders", "(attackers + defenders)"])

    def number(self, depth=2):
        """A whole number."""
        if depth == 0:
            return self.one_of(
                lambda: str(self.random.randint(0, 3)),
                lambda: self.random.choice("xy"),
                lambda: f"{self.unit()}.{self.random.choice(['hp', 'hp', 'mark', 'power'])}",
                lambda: self.random.choice([f"count({self.army()})", "turn" if self.turn else "1"]),
            )

        def part():
            return self.number(self.random.randrange(depth))

        return self.one_of(
            lambda: self.number(0),
            lambda: f"({part()} {self.random.choice('+-*')} {part()})",
            lambda: f"{self.random.choice(['min', 'max'])}({part()}, {part()})",
            lambda: f"{self.random.choice(['floor', 'ceil', 'round'])}({part()} / 2)",
            lambda: f"({part()} if {self.test(depth - 1)} else {part()})",
            lambda: f"sum([u.hp + {part()} for u in {self.army()} if {self.test(0)}])",
            lambda: f"{self.unit()}[{self.unit()}.best]",
            lambda: self.draw(part),
            lambda: self.draw(part),
            lambda: self.call(part) if self.functions else part(),
        )

    def draw(self, part):
        return self.one_of(
            lambda: f"roll(min(2, abs({part()})), 2)",
            lambda: f"between(0, min(2, abs({part()})))",
            lambda: f"dice(2, 2)[{self.random.randrange(-1, 2)}]",
            lambda: f"successes(2, {self.chance()})",
            lambda: f"pick([{part()}, {part()}], [1, {self.unit()}.hp])",
            lambda: "pick([attacker, defender]).hp",
        )

    def call(self, part):
        return f"{self.random.choice(self.functions)}({self.unit()}, {part()})"

    def chance(self):
        unit = self.unit()
        return self.random.choice(["1/3", "3/4", f"{unit}.hp / {unit}.hits"])

    def test(self, depth=2):
        if depth == 0:
            return f"{self.number(0)} {self.random.choice(['<', '>', '==', '!='])} {self.number(0)}"
        return self.one_of(
            lambda: f"chance({self.chance()})",
            lambda: f"{self.number(depth)} <= {self.number(depth - 1)}",
            lambda: f"({self.test(depth - 1)} and {self.test(depth - 1)})",
            lambda: f"({self.test(depth - 1)} or {self.test(depth - 1)})",
            lambda: f"(not {self.test(depth - 1)})",
            lambda: f"{self.unit()} in {self.army()}",
        )

    def block(self, depth, exits=()):
        count = self.random.randint(1, 2)
        return [f"    {line}" for _ in range(count) for line in self.statement(depth, exits)]

    def statement(self, depth, exits=()):
        forms = [
            lambda: [
                f"{self.random.choice('xy')} {self.random.choice(['=', '+='])} {self.number()}"
            ],
            lambda: [f"x, y = y, {self.number()}"],
            lambda: [f"{self.unit()}.hp {self.random.choice(['+=', '-='])} {self.number(1)}"],
            lambda: [f"{self.unit()}.hp -= max(0, min(2, {self.number()}))"],
            lambda: [f"{self.unit()}.mark = max(0, min(2, {self.number()}))"],
            lambda: [f"if {self.test()}:", f"    {self.random.choice(['stop()', *exits * 3])}"],
        ]
        if self.functions:
            forms.append(lambda: [self.call(self.number)])
        if depth:
            inside = depth - 1, exits
            forms += [
                lambda: [f"if {self.test()}:", *self.block(*inside)],
                lambda: [f"if {self.test()}:", *self.block(*inside), "else:", *self.block(*inside)],
                lambda: ["for x in range(2):", *self.block(depth - 1, (*exits, "break"))],
                lambda: self.over_units(depth, exits),
            ]
        return self.one_of(*forms)

    def over_units(self, depth, exits):
        self.units.append(f"u{depth}")
        lines = [f"for u{depth} in {self.army()}:", *self.block(depth - 1, (*exits, "break"))]
        self.units.pop()
        return lines

    def function(self, name):
        self.units.append("own")
        body = self.block(1, ("return x",))
        lines = [f"def {name}(own, x):", "    y = outer", *body, f"    return {self.number()}"]
        self.units.pop()
        self.functions.append(name)
        return lines

    def script(self):
        lines = ["x, y, outer = 1, 2, attacker.hp"]
        for name in "fg"[: self.random.randint(0, 2)]:
            lines += self.function(name)
        for _ in range(self.random.randint(2, 4)):
            lines += self.statement(2)
        lines += ["if chance(1/2):", f"    {self.unit()}.hp -= min(2, abs(x - y))"]
        return "\n".join(lines)
