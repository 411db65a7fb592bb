"""The re-tune command."""

from typing import Annotated, Literal

import typer

from balance.analysis.retune import (
    ALTERNATIVES,
    CHARGE,
    FACTOR,
    KEEPING_SECONDS,
    SECONDS,
    questions,
)
from balance.command import Run, command, print_json
from balance.design.errors import bad_input, whole
from balance.store.text import display

HEADING = "After a change"


@command(everyday=True)
def retune(
    run: Run,
    keep: Annotated[
        Literal["matchups"] | None,
        typer.Option(help="Keep the game playing as it did, rather than change the least."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="VARIANT", help="Measure drift from this, not from the plain game."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Move these paths, not all stats and costs. Repeatable."),
    ] = None,
    lock: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave these alone. Repeatable.")
    ] = None,
    take: Annotated[
        int | None, typer.Option(metavar="N", help="Show and save alternative N instead.")
    ] = None,
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Save the mended game as a variant.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --save replace a variant.")] = False,
    says: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Describe the variant that --save writes.")
    ] = None,
    factor: Annotated[
        float, typer.Option(help="How many times a value may grow or shrink.")
    ] = FACTOR,
    charge: Annotated[float, typer.Option(help="What each edit costs, beyond its size.")] = CHARGE,
    keep_order: Annotated[
        bool, typer.Option(help="Keep the units of a class in order on each stat.")
    ] = True,
    alternatives: Annotated[int, typer.Option(help="Other repairs to look for.")] = ALTERNATIVES,
    time_limit: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help=f"Then settle for the best so far. By default {SECONDS}; with --keep, "
            f"{KEEPING_SECONDS}.",
        ),
    ] = None,
) -> None:
    """Repair the stats after a change, best with --keep matchups.

    Every relationship and law holds again, or it exits 1.
    """
    from balance.progress import terminal_status

    if save is not None:
        run.game.check_save(save, force=force)  # Refuse before the search, not after it.
    with terminal_status() as progress:
        repair = questions.retune(
            run.game,
            keep=keep,
            against=against,
            vary=vary or (),
            lock=lock or (),
            factor=factor,
            charge=charge,
            keep_order=keep_order,
            alternatives=alternatives,
            time_limit=time_limit,
            progress=progress,
        )
    if take is not None:
        if not repair.alternatives:
            raise bad_input("--take", "this re-tune has no alternatives", "Leave it out.")
        repair = repair.alternatives[whole("--take", take, 1, len(repair.alternatives)) - 1]
    saving = save is not None and not repair.unmended
    saved = display(repair.game.save(str(save), force=force, says=says)) if saving else None
    if run.as_json:
        print_json(repair.as_json() | {"saved": saved})
    else:
        run.show(repair)
        print(f"\nSaved {saved}\n" if saved else "", end="")
    if repair.unmended:
        raise typer.Exit(1)
