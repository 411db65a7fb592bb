"""How many verdicts one wrong assumption could overturn."""

from collections import Counter
from collections.abc import Iterator

from balance.analysis.sensitivity.doubts import Doubts
from balance.claims.starters import is_starter
from balance.design.numbers import plural
from balance.render.blocks import Finding, findings


@findings.register
def _(doubts: Doubts) -> Iterator[Finding]:
    own = [one for one in doubts.claims if not is_starter(one.verdict.id, one.verdict.claim)]
    shaky, leaning = [one for one in own if one.shaky], len(own)
    verdicts = f"the {plural(leaning, 'verdict')} resting on assumed values"
    if shaky:
        blamed = Counter(doubt.path for one in shaky for doubt in one.doubts if doubt.flips)
        path, count = blamed.most_common(1)[0]
        says = f"One wrong guess could flip {len(shaky)} of {verdicts}. "
        says += f"Confirm {path} first, which can flip {count}."
        yield Finding(says, "doubt", 0.5 * len(shaky) / leaning)
    elif own and all(one.firm for one in own):
        yield Finding(f"No single wrong guess flips any of {verdicts}.", size=0.3)
