"""What a storm does to laptops, disks and the network. Each takes the storm, and a laptop that is awake."""

from protocol.log.entries import CALL
from tests.sim.network import Weather

HEADER = len(b"dealerless journal\n") + 2


def weather(storm, _):
    random = storm.random
    storm.world.network.weather = Weather(
        delay=random.choice((0.002, 0.01, 0.05)),
        jitter=random.choice((0.0, 0.05, 0.5, 2.0)),
        loss=random.choice((0.0, 0.0, 0.03, 0.2)),
        repeats=random.choice((0.0, 0.1)),
        reorders=random.random() < 0.4,
    )


def slow_calls(storm, _):
    """Entries overtake the signatures of calls, which then close late, or only for some."""
    world, end = storm.world, storm.world.now + 12.0

    def hold_back(sender, receiver, frame):
        if world.now < end and not world.calm and CALL.encode() in frame and storm.random.random() < 0.6:
            storm.later(world.network.carry, sender, receiver.key, frame)
            return []
        return None

    world.network.taps.append(hold_back)


def replay_old_frames(storm, door):
    """A stranger sends everyone what others once sent: statuses, entries, calls and all."""
    if storm.stranger is None:
        storm.stranger = storm.world.add("Zed", wish="watch", honest=False)
        storm.stranger.start(door=door)
    for frame in storm.random.choices(storm.sent, k=40 * bool(storm.sent)):
        storm.later(storm.stranger.send, frame)


def partition(storm, laptop):
    laptops = storm.world.laptops
    side = [each for each in laptops if each is laptop or storm.random.random() < 0.3]
    storm.world.network.cut(side, [each for each in laptops if each not in side])
    storm.later(storm.world.network.heal)


def firewall(storm, laptop):
    storm.world.network.cut([laptop], [storm.random.choice(storm.world.laptops)])


def sleep(storm, laptop):
    laptop.sleep()
    storm.later(laptop.wake)


def kill(storm, laptop):
    storm.random.choice((laptop.kill, laptop.lose_power))()
    storm.later(storm.restart, laptop)


def crash_in_a_write(storm, laptop):
    laptop.disk.crash_at = laptop.disk.writes + storm.random.randint(1, 12)
    storm.later(storm.restart_when_off, laptop)


def blackout(storm, _):
    for laptop in storm.world.laptops:
        if laptop.peer:
            laptop.lose_power()
            storm.later(storm.restart, laptop)


def fill_the_disk(storm, laptop):
    laptop.disk.full_at = laptop.disk.writes + storm.random.randint(1, 12)
    storm.later(storm.restart_when_off, laptop)


def back_up(storm, laptop):
    storm.later(_restore, storm, laptop, laptop.disk.backup())


def _restore(storm, laptop, backup):
    if laptop.peer and not storm.world.calm:
        storm.log(f"{storm.world.now:.3f} restore {laptop}")
        laptop.kill()
        laptop.disk = backup
        storm.referee.twinned.add(laptop.key)
        storm.referee.excuse(laptop)
        storm.later(storm.restart, laptop)


def damage_the_journal(storm, laptop):
    """One bit flips, or the file is cut short, while the laptop is off."""
    laptop.kill()
    journal = bytearray(laptop.disk.read("journal"))
    at = storm.random.randrange(HEADER if storm.random.random() < 0.15 else len(journal))
    journal[at] ^= 1 << storm.random.randrange(8)
    damaged = bytes(storm.random.choice((journal, journal[:at])))
    laptop.disk.files["journal"] = laptop.disk.durable["journal"] = damaged
    storm.referee.note_damage(laptop)
    storm.later(storm.restart, laptop)


def copy(storm, laptop):
    if laptop.honest and laptop.key not in storm.referee.twinned:
        storm.referee.twinned.add(laptop.key)
        twin = storm.world.copy(laptop)
        storm.world.network.cut([twin], [each for each in storm.world.laptops if storm.random.random() < 0.3])
        storm.world.network.cut([laptop], [storm.random.choice(storm.world.laptops)])
        storm.later(storm.restart, twin)


def vanish(storm, laptop):
    laptop.lose_power()
    storm.gone.append(laptop)
