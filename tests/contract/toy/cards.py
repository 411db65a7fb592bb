from balance.render.blocks import Card, Text, card

from .bill import Bill


@card.register
def bill(result: Bill):
    return Card("Upkeep", [Text(f"It costs {result.amount} a turn.")])
