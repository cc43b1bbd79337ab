"""Links between laptops, which come and go as the real mesh's do, and the frames on their way."""

from dataclasses import dataclass
from itertools import combinations

REDIAL = 0.5
DEAD_AFTER = 8.0  # How long a link outlives a laptop that vanished.
JUNK_PAUSE = 5.0


@dataclass
class Weather:
    """TCP hides all but the delay, but links break and frames are shed, so the core must bear them all."""

    delay: float = 0.005
    jitter: float = 0.0
    loss: float = 0.0
    repeats: float = 0.0
    reorders: bool = False


class Link:
    def __init__(self, one, other):
        self.ends = (one, other)
        self.open = set()  # The ends that believe in it.
        self.due = dict.fromkeys(self.ends, 0.0)
        self.quiet_since = None

    def far_end(self, laptop):
        return self.ends[self.ends[0] is laptop]


class Network:
    def __init__(self, world, random):
        self.weather = Weather()
        self.taps = []  # Each is (sender, receiver, frame) -> the frames to carry in its place, or None.
        self.cuts = set()
        self._world, self._random = world, random
        self._links = []
        self._paused = {}
        self._redial()

    def cut(self, side, other_side):
        self.cuts |= {frozenset((one, other)) for one in side for other in other_side}

    def heal(self):
        self.cuts.clear()

    def send(self, sender, key, frame):
        if link := sender.links.get(key):
            frames = [frame]
            for tap in self.taps:
                frames = [new for old in frames for new in _tapped(tap, sender, link.far_end(sender), old)]
            for each in frames:
                self.carry(sender, key, each)

    def carry(self, sender, key, frame):
        """Past the taps."""
        link, weather, random = sender.links.get(key), self.weather, self._random
        if link is None:
            return
        receiver = link.far_end(sender)
        for _ in range((random.random() >= weather.loss) + (random.random() < weather.repeats)):
            due = self._world.now + weather.delay + weather.jitter * random.random() ** 3
            link.due[receiver] = due if weather.reorders else max(due, link.due[receiver])
            self._world.at(link.due[receiver], self._deliver, link, receiver, frame)

    def hang_up(self, laptop, key, *, politely, junk=False):
        """The far end is told after the frames on their way, or not at all."""
        link = laptop.links.pop(key, None)
        if link is None:
            return
        link.open.discard(laptop)
        far = link.far_end(laptop)
        if junk:
            self._paused[frozenset(link.ends)] = self._world.now + JUNK_PAUSE
        if politely and frozenset(link.ends) not in self.cuts:
            self._world.at(max(link.due[far], self._world.now + self.weather.delay), self._end, link, far)

    def dial(self):
        """Links every pair that can be linked."""
        for one, other in combinations(self._world.laptops, 2):
            paused = self._paused.get(frozenset((one, other)), 0) > self._world.now
            if self._reach(one, other) and not paused and one.key != other.key:
                self._link(one, other)

    def _link(self, one, other):
        old = [(near, near.links.get(far.key)) for near, far in ((one, other), (other, one))]
        if any(link and len(link.open) == 2 and link.quiet_since is None for _, link in old):
            return  # Linked already, perhaps to a copy of the same profile.
        for near, link in old:
            if link:
                self._end(link, near)
        if not self._reach(one, other):
            return
        link = one.links[other.key] = other.links[one.key] = Link(one, other)
        link.open = {one, other}
        self._links.append(link)
        for near in link.ends:
            if near in link.open:
                near.linked(link.far_end(near).key)

    def _reach(self, one, other):
        return one.is_awake and other.is_awake and frozenset((one, other)) not in self.cuts

    def _deliver(self, link, receiver, frame):
        if receiver in link.open and receiver.is_awake and frozenset(link.ends) not in self.cuts:
            receiver.receive(link.far_end(receiver).key, frame)

    def _end(self, link, laptop):
        if laptop in link.open and laptop.is_awake:
            key = link.far_end(laptop).key
            self.hang_up(laptop, key, politely=False)
            laptop.unlinked(key)

    def _redial(self):
        now = self._world.now
        self._links = [link for link in self._links if link.open]
        for link in list(self._links):
            if len(link.open) == 2 and self._reach(*link.ends):
                link.quiet_since = None
            elif link.quiet_since is None:
                link.quiet_since = now
            elif now - link.quiet_since > DEAD_AFTER:
                for end in link.ends:
                    self._end(link, end)
        self.dial()
        self._world.at(now + REDIAL, self._redial)


def _tapped(tap, sender, receiver, frame):
    frames = tap(sender, receiver, frame)
    return [frame] if frames is None else frames
