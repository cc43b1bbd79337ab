"""The settle-up after a leave, a silence and a split, on every laptop and in every command."""

import asyncio
import json
import shutil
from pathlib import Path

import pytest

from cli.main import main
from cli.table.night import Night
from p2p.archive import past_nights, replay_file
from p2p.client import resume_table
from p2p.profile import Profile
from p2p.storage.metadata import Notes, write_note
from tests.p2p.clients import Friends, chairs, deal, finish_hand, play, until

STORED = Path(__file__).parents[1] / "stored"
MONEY = ("money", "payments", "unagreed", "pending")


@pytest.fixture
async def friends(tmp_path, monkeypatch):
    monkeypatch.setenv("DEALERLESS_NETWORK", "loopback")
    monkeypatch.chdir(tmp_path)
    friends = Friends(tmp_path)
    yield friends
    await friends.close()


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    def command(name, *arguments):
        monkeypatch.setenv("DEALERLESS_HOME", str(tmp_path / name))
        main([*map(str, arguments)])
        said = capsys.readouterr().out
        return json.loads(said) if "--json" in arguments else said

    return command


def money_in(found):
    return {field: found[field] for field in MONEY}


def money_of(command, name):
    """It is the same in every command, from the journal and from the cache."""
    found = [
        command(name, "scores", "--json"),
        command(name, "history", "--json")[0],
        command(name, "verify", "--json"),
    ]
    first, *others = map(money_in, found)
    assert others == [first, first]
    return first


@pytest.mark.parametrize("leave", [True, False], ids=["retired", "quit"])
async def test_a_hand_that_was_left_is_pending_there_and_charged_on_the_other_sheets(friends, command, leave):
    an, bo, cy = table = await friends.seat("An", "Bo", "Cy")
    await deal(table)
    price = -cy.price(["Cy"]).changes["Cy"]
    await cy.close(leave)
    for client in () if leave else (an, bo):
        client.drop("Cy")
    await until(lambda: an.snapshot.retired and bo.snapshot.retired)
    await finish_hand([an, bo])
    live = Night.at(an.snapshot)
    await friends.close()
    assert money_of(command, "Cy")["pending"] == {"hand": 1, "most": price}
    assert f"can cost you up to {price}." in command("Cy", "scores")
    found = money_of(command, "An")
    assert found == money_of(command, "Bo")
    assert (found["money"]["Cy"], found["pending"]) == (-price, None)
    assert found["unagreed"] == live.unagreed == ({} if leave else {"Cy": price})
    marked = [each for each in found["payments"] if "unagreed" in each]
    assert sum(each["amount"] for each in marked) == (0 if leave else price)


async def test_hands_on_a_line_that_was_left_are_a_night_of_their_own(friends, command):
    table = await friends.seat("An", "Bo", "Cy", "Di", "Ed")
    await play(table)
    await asyncio.gather(*(client.close() for client in table[3:]))
    await until(lambda: all(chairs(client) == 3 for client in table[:3]))
    await play(table[:3])
    await friends.close()

    for name in ("An", "Di", "Ed"):  # The ports that they remember may be anyone's by now.
        write_note(friends.profile(name).table(bytes.fromhex(table[0].snapshot.table)), Notes(name=name))
    di = friends.keep(await resume_table(friends.profile("Di")))
    apart = [di, await friends.join("Ed", di)]
    for client in apart:
        for name in ("An", "Bo", "Cy"):
            client.drop(name)
    await play(apart)
    own = di.snapshot.records[-1]
    await friends.join("An", di)
    await until(lambda: di.snapshot.apart or di.snapshot.split_off)
    if not di.snapshot.split_off:
        di.rejoin()
    await until(lambda: di.snapshot.split_off and len(di.snapshot.records) == 2)
    (split,) = di.snapshot.split_off
    await friends.close()

    went_on, split_off = command("Di", "history", "--json")
    assert money_in(went_on) == money_of(command, "An") == money_of(command, "Di")
    assert (went_on["split_off"], split_off["id"], split_off["split_from"]) == ([split], split, went_on["id"])
    assert (split_off["hands"], split_off["money"]) == (1, dict(zip(own.players, own.gains, strict=True)))
    assert f"`dealerless scores {split[:8]}`" in command("Di", "scores")
    assert money_in(command("Di", "scores", split[:8], "--json")) == money_in(split_off)
    standings = command("Di", "scores", "--all", "--json")
    assert standings["money"]["Di"] == went_on["money"]["Di"] + split_off["money"]["Di"]

    command("Di", "export", split[:8], "--to", "copy")
    verdict = command("Di", "verify", "copy", "--json")
    assert (verdict["verdict"], verdict["own_copy"], money_in(verdict)) == (
        "fair",
        "same",
        money_in(split_off),
    )
    assert [hand.record for hand in replay_file(Path("copy"), friends.profile("Di")).hands] == [own]
    assert len(replay_file(Path("copy"), friends.profile("Nobody")).hands) == 2


@pytest.mark.parametrize(
    ("version", "lists"),
    [
        ("1", {"2b7c": [("An", "Bot Ada", 40)]}),
        (
            "2",
            {
                "26b7": [("Cy", "An", 95), ("Bo", "An", 20)],
                "35c1": [("Cy", "An", 100), ("Bo", "An", 30)],
                "4bab": [],
                "b4db": [],
                "daf3": [("An", "Bo", 30)],
            },
        ),
    ],
)
def test_a_stored_night_has_the_list_that_release_1_1_0_gave(tmp_path, command, version, lists):
    shutil.copytree(STORED / version / "profile", tmp_path / "An")
    nights = command("An", "history", "--json")
    assert {each["id"][:4]: [tuple(debt.values()) for debt in each["payments"]] for each in nights} == lists


def test_a_stored_practice_table_is_shown_apart(tmp_path, command):
    profile = Profile(shutil.copytree(STORED / "1" / "profile", tmp_path / "An"))
    assert command("An", "scores", "--all", "--json")["players"] == []
    assert "scores --practice" in command("An", "scores", "--all")
    assert command("An", "scores", "--practice", "--json")["money"] == {"Bot Ada": 40, "An": -40}
    archive = past_nights(profile)
    assert archive.own_bots == {archive.nights[0].keys["Bot Ada"]}
