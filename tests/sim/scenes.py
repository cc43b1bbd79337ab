"""Moments that the directed tests start from, and what they look at."""

from tests.sim.game import LOW_CARD


def sit_down(world, count=3, terms=LOW_CARD, **habits):
    return world.gather(*("An", "Bo", "Cy", "Di", "Ed", "Flo", "Gus")[:count], terms=terms, **habits)


def stop_in_mid_hand(world, laptops):
    """Everyone has their cards, and nobody moves. Returns whose turn it is."""
    for laptop in laptops:
        laptop.habits.moves = False
    laptops[0].do("deal")
    world.until(lambda: all(each.table.phase == "playing" and each.table.view.turn for each in laptops))
    world.run(0.1)
    return next(laptop for laptop in laptops if laptop.table.view.legal)


def finish_alone(world, laptops, first):
    """A hand ends for `first`, whose last entry reaches nobody until the taps are cleared."""
    stop_in_mid_hand(world, laptops)
    world.network.taps.append(lambda sender, _, frame: [] if sender is first and b"reveal" in frame else None)
    for _ in laptops:
        next(laptop for laptop in laptops if laptop.table.view.legal).do("move", "stay")
        world.run(0.1)
    assert [laptop for laptop in laptops if laptop.table.records] == [first]


def add_bot(world, host):
    bot = world.add("Bot")
    bot.host = host
    return world.join(bot)


def vote(world, voters, *names, then="play"):
    """Then waits for as long as it takes to fall silent, and to be left out."""
    for laptop in voters:
        for name in names:
            laptop.do("drop", name, True, then)
    world.run(6)


def play_on(world, laptops):
    """To the end of the running hand."""
    hand = max(laptop.table.hand for laptop in laptops)
    for laptop in laptops:
        laptop.habits.moves = True
    world.until(lambda: all((each.table.phase, each.table.hand) == ("between", hand) for each in laptops))


def person(laptop, name):
    return next(person for person in laptop.table.people if person.name == name)


def chairs(laptop):
    return {person.name: person.chair for person in laptop.table.people if person.chair}
