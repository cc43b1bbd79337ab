"""One seed's evening: a table, a run of faults and wishes, and then a calm in which play must go on."""

from contextlib import suppress

from engine import RULE_SETS, make_terms
from p2p.errors import Refused
from protocol.entries import CALL, MAX_SEATS
from tests.protocol.cheat import FAULTS
from tests.sim import crook
from tests.sim.calm import calm
from tests.sim.game import KNOCKOUT, LOW_CARD, low_card
from tests.sim.memo import shared_checks
from tests.sim.network import Weather
from tests.sim.referee import Referee
from tests.sim.world import Stalled, World

NAMES = ("An", "Bo", "Cy", "Di", "Ed", "An", "Flo")
REAL_GAMES = [make_terms(game, rules) for game, rules in RULE_SETS]
DEAL_FAULTS = [
    name for name, fault in FAULTS.items() if fault.kind not in ("move", "mix") and "across" not in name
]
FOR_EVER = 10**6


def simulate(seed, log=lambda line: None):
    """Raises `AssertionError` for a broken promise. Returns the world."""
    with low_card(), shared_checks():
        storm = Storm(seed, log)
        storm.gather()
        storm.rage()
        calm(storm.world, storm.referee, storm.gone, log)
        storm.referee.check_transcripts()
        return storm.world


class Storm:
    def __init__(self, seed, log):
        self.world = World(seed)
        self.referee = Referee(self.world)
        self.gone = []  # Laptops that won't come back.
        self._random, self._log = self.world.random, log
        self._stranger, self._sent = None, []
        self.world.network.taps.append(lambda sender, receiver, frame: self._sent.append(frame))
        self._names = list(NAMES)

    def gather(self):
        world, random = self.world, self._random
        laptops = [
            self._add("play", crooked=False) for _ in range(random.choice((2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 5)))
        ]
        if random.random() < 0.3:
            laptops.append(self._add("play", crooked=True))
        random.shuffle(laptops)
        world.open(laptops[0], random.choice(REAL_GAMES) if random.random() < 0.06 else LOW_CARD)
        for laptop in laptops[1:]:
            laptop.start(door=laptops[0])
        world.network.dial()

    def rage(self):
        """Each seed has a few favourite faults, so that rare mixtures come up."""
        random = self._random
        weights = [weight * random.choice((0, 1, 1, 5)) + 0.01 for weight in EVENTS.values()]
        self._weather(None)
        for event in random.choices(list(EVENTS), weights, k=random.randint(8, 24)):
            self._wait()
            awake = [laptop for laptop in self.world.laptops if laptop.is_awake and laptop.table]
            laptop = random.choice(awake) if awake else None
            if laptop and not laptop.peer.will.wishes.exiting:
                self._log(f"{self.world.now:.3f} {event.__name__[1:]} {laptop}")
                with suppress(Refused):
                    event(self, laptop)

    def _wait(self):
        """For a time, or for a delicate moment."""
        world, random = self.world, self._random
        if random.random() < 0.35:
            with suppress(Stalled):
                world.until(lambda: any(each.peer.signer.opens for each in world.running), within=3.0)
            world.run(random.choice((0.0, 0.004, 0.02)))
        else:
            world.run(random.expovariate(random.choice((30.0, 1.0, 1.0, 0.3))))

    def _later(self, action, *arguments):
        delay = self._random.expovariate(self._random.choice((10.0, 1.0, 0.15)))
        self.world.at(self.world.now + delay, action, *arguments)

    def _add(self, wish, crooked):
        world, random = self.world, self._random
        laptop = world.add(self._names.pop(0), wish=wish, honest=not crooked, hands=FOR_EVER)
        laptop.habits.think = random.choice((0.05, 0.5, 1.0))
        laptop.habits.patience = random.choice((None, 5.5, 8.0))
        laptop.habits.rejoins = random.random() < 0.6
        laptop.habits.agrees = random.random() < 0.9
        if crooked:
            self._corrupt(laptop)
        return laptop

    def _corrupt(self, laptop):
        world, random = self.world, self._random

        def sometimes(chance):
            return lambda kind: laptop.random.random() < chance

        match random.choice(("deal", "twins", "late twins", "calls")):
            case "deal":
                crook.break_the_deal(world, laptop, random.choice(DEAL_FAULTS))
            case "twins":
                crook.sign_twice(world, laptop, sometimes(0.15))
            case "late twins":
                crook.sign_twice(world, laptop, sometimes(0.15), delay=random.expovariate(0.2))
            case "calls":
                crook.play_with_calls(world, laptop, sometimes(0.5))

    def _restart(self, laptop):
        if laptop.peer is None and laptop not in self.gone:
            self._log(f"{self.world.now:.3f} restart {laptop}")
            laptop.disk.crash_at = laptop.disk.full_at = None
            if self._random.random() < 0.15:
                laptop.skew = self._random.uniform(-900, 900)
            laptop.start()

    def _restart_when_off(self, laptop, tries=10):
        if laptop.peer is None:
            self._restart(laptop)
        elif tries:
            self._later(self._restart_when_off, laptop, tries - 1)

    def _weather(self, _):
        random = self._random
        self.world.network.weather = Weather(
            delay=random.choice((0.002, 0.01, 0.05)),
            jitter=random.choice((0.0, 0.05, 0.5, 2.0)),
            loss=random.choice((0.0, 0.0, 0.03, 0.2)),
            repeats=random.choice((0.0, 0.1)),
            reorders=random.random() < 0.4,
        )

    def _slow_calls(self, _):
        """Entries overtake the signatures of calls, which then close late, or only for some."""
        world, end = self.world, self.world.now + 12.0

        def hold_back(sender, receiver, frame):
            if world.now < end and not world.calm and CALL.encode() in frame and self._random.random() < 0.6:
                self._later(world.network.carry, sender, receiver.key, frame)
                return []
            return None

        world.network.taps.append(hold_back)

    def _replay_old_frames(self, door):
        """A stranger sends everyone what others once sent: statuses, entries, calls and all."""
        if self._stranger is None:
            self._stranger = self.world.add("Zed", wish="watch", honest=False)
            self._stranger.start(door=door)
        for frame in self._random.choices(self._sent, k=40 * bool(self._sent)):
            self._later(self._stranger.send, frame)

    def _partition(self, laptop):
        laptops = self.world.laptops
        side = [each for each in laptops if each is laptop or self._random.random() < 0.3]
        self.world.network.cut(side, [each for each in laptops if each not in side])
        self._later(self.world.network.heal)

    def _firewall(self, laptop):
        self.world.network.cut([laptop], [self._random.choice(self.world.laptops)])

    def _sleep(self, laptop):
        laptop.sleep()
        self._later(laptop.wake)

    def _kill(self, laptop):
        self._random.choice((laptop.kill, laptop.lose_power))()
        self._later(self._restart, laptop)

    def _crash_in_a_write(self, laptop):
        laptop.disk.crash_at = laptop.disk.writes + self._random.randint(1, 12)
        self._later(self._restart_when_off, laptop)

    def _blackout(self, _):
        for laptop in self.world.laptops:
            if laptop.peer:
                laptop.lose_power()
                self._later(self._restart, laptop)

    def _fill_the_disk(self, laptop):
        laptop.disk.full_at = laptop.disk.writes + self._random.randint(1, 12)
        self._later(self._restart_when_off, laptop)

    def _back_up(self, laptop):
        self._later(self._restore, laptop, laptop.disk.backup())

    def _restore(self, laptop, backup):
        if laptop.peer and not self.world.calm:
            self._log(f"{self.world.now:.3f} restore {laptop}")
            laptop.kill()
            laptop.disk = backup
            self.referee.twinned.add(laptop.key)
            self.referee.excuse(laptop)
            self._later(self._restart, laptop)

    def _copy(self, laptop):
        if laptop.honest and laptop.key not in self.referee.twinned:
            self.referee.twinned.add(laptop.key)
            twin = self.world.copy(laptop)
            self.world.network.cut(
                [twin], [each for each in self.world.laptops if self._random.random() < 0.3]
            )
            self.world.network.cut([laptop], [self._random.choice(self.world.laptops)])
            self._later(self._restart, twin)

    def _arrive(self, door):
        if self._names:
            self._add(self._random.choice(("play", "play", "watch")), crooked=False).start(door=door)

    def _quit(self, laptop):
        laptop.exit(leave=self._random.random() < 0.5)
        if self._random.random() < 0.3:
            self.gone.append(laptop)
        self._later(self._restart_when_off, laptop)

    def _quit_after_the_hand(self, laptop):
        """At once, as `--hands` does, when the others may still lack its last step."""
        with suppress(Stalled):
            self.world.until(lambda: _is_between(laptop), within=5.0)
            self._quit(laptop)

    def _vanish(self, laptop):
        laptop.lose_power()
        self.gone.append(laptop)

    def _change_seat(self, laptop):
        laptop.do(self._random.choice(("stand", "rest")))
        self._later(self._sit, laptop)

    def _sit(self, laptop):
        if laptop.is_awake and laptop.table and not laptop.peer.will.wishes.exiting:
            with suppress(Refused):
                laptop.do("sit", self._random.randint(1, MAX_SEATS))

    def _drop(self, laptop):
        """All the others say yes, or only some."""
        chance = self._random.choice((0.5, 1.0))
        for other in self.world.running:
            if other.is_awake and other.table and self._random.random() < chance:
                with suppress(Refused):
                    other.do("drop", laptop.table.me.name)

    def _race_deals(self, _):
        with suppress(Stalled):
            self.world.until(lambda: any(_is_between(each) for each in self.world.running), within=5.0)
        for laptop in filter(_is_between, self.world.running):
            request = self._random.choice(
                (("deal", LOW_CARD), ("deal", KNOCKOUT), ("deal",), ("refuse_deal",))
            )
            with suppress(Refused):
                laptop.do(*request)


def _is_between(laptop):
    return laptop.is_awake and laptop.table and laptop.table.phase == "between"


EVENTS = {
    Storm._weather: 2,
    Storm._slow_calls: 2,
    Storm._replay_old_frames: 1,
    Storm._partition: 3,
    Storm._firewall: 1,
    Storm._sleep: 2,
    Storm._kill: 3,
    Storm._crash_in_a_write: 3,
    Storm._blackout: 1,
    Storm._fill_the_disk: 1,
    Storm._back_up: 1.5,
    Storm._copy: 0.5,
    Storm._arrive: 1,
    Storm._quit: 1,
    Storm._quit_after_the_hand: 1,
    Storm._vanish: 0.3,
    Storm._change_seat: 1.5,
    Storm._drop: 2.5,
    Storm._race_deals: 2,
}
