"""What people type and paste after `join`, and in a lobby."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cli.table.invitation import read_invitation
from engine.words.languages import use_language
from p2p.address import ANY_PORT, Address
from p2p.discovery import Listing
from p2p.errors import Refused
from tests.p2p.meshes import SUMMARY

CODE = "pigeon-storm-marble-bacon"
AN = Address("10.7.0.1", 47811)


def table(title, number=1, private=False, host="10.7.0.1"):
    at = (Address(host, 5000 + number),)
    return Listing(bytes([0xA0 + number]) * 32, replace(SUMMARY, title=title), private, at, True)


def read(typed, *listings):
    return read_invitation(typed).destinations(listings)


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "10.7.0.1:47811.",
            "http://10.7.0.1:47811/",
            "10.7.0.1：47811",
            "１０．７．０．１：４７８１１",
            "10。7。0。1:47811",
        ),
        *("۱۰٫۷٫۰٫۱:۴۷۸۱۱", "\u200e10.7.0.1\u200b:47811\u202c", "10,7,0,1:47811", "10. 7. 0. 1: 47811"),
        *(
            "10.7.0.1 : 47811",
            "10.7.0.1\u00a047811",
            "10.7.0.1;47811",
            "10.7.0.1.47811",
            "010.007.000.001:47811",
        ),
        *(
            "“10.7.0.1:47811”",
            "'10.7.0.1:47811'",
            "`10.7.0.1:47811`",
            "<10.7.0.1:47811>",
            "**10.7.0.1:47811**",
        ),
        *(
            "[10.7.0.1:47811](http://10.7.0.1:47811)",
            "(10.7.0.1:47811),",
            "dealerless join 10.7.0.1:47811\r\n",
        ),
        "[25/12/2026, 20:31:07] An: type $ Dealerless join 10.7.0.1:47811 and sit down!",
        "[25.12.26, 20:31] An: come to 10.7.0.1:47811",
        *("-10.7.0.1:47811", "地址10.7.0.1:47811吧"),
        "py run.py join 10.7.0.1:47811 --name Linh",
    ],
)
def test_an_address_is_found_whatever_was_made_of_it(typed):
    assert read(typed, table("Friday")) == [(AN, None)]


@pytest.mark.parametrize(
    ("typed", "host", "port"),
    [
        ("10.7.0.1", "10.7.0.1", ANY_PORT),
        ("10.7.0.1.", "10.7.0.1", ANY_PORT),
        ("(10.7.0.1/24)", "10.7.0.1", ANY_PORT),
        ("an-laptop.local", "an-laptop.local", ANY_PORT),
        ("it is An-Laptop.local.", "An-Laptop.local", ANY_PORT),
        ("an.tail1234.ts.net", "an.tail1234.ts.net", ANY_PORT),
        ("http://an-laptop/", "an-laptop", ANY_PORT),
        ("localhost", "localhost", ANY_PORT),
        ("an-laptop.local：47811.", "an-laptop.local", 47811),
        ("dealerless join an-laptop:5000", "an-laptop", 5000),
        ("fd00:7::1", "fd00:7::1", ANY_PORT),
        ("fd00:7::1.", "fd00:7::1", ANY_PORT),
        ("[fd00:7::1]", "fd00:7::1", ANY_PORT),
        ("fd00:7::1:4781", "fd00:7::1:4781", ANY_PORT),
        ("fd00:7::1:47811", "fd00:7::1", 47811),
        ("http://[fd00:7::1]:47811/", "fd00:7::1", 47811),
        ("dealerless join “[fe80::1%en0]:47811”", "fe80::1%en0", 47811),
    ],
)
def test_a_host_needs_no_port(typed, host, port):
    assert read(typed) == [((host, port), None)]


def test_a_host_without_a_port_stands_for_the_tables_that_are_heard_from_it():
    near = [table("Friday", 1), table("Saturday", 2)]
    assert read("10.7.0.1", *near, table("Sunday", 3, host="10.7.0.2")) == [(each, None) for each in near]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((each, "four numbers from 0 to 255") for each in ("10.7.0", "10.7.0.256", "10.7.1:47811")),
        *((f"10.7.0.1:{port}", "port from 1 to 65535") for port in ("0", "478110", "-1", "4781l")),
        ("[fd00::1]:70000", "port from 1 to 65535"),
    ],
)
def test_a_mistyped_address_is_told_from_a_missing_table(typed, cause):
    with pytest.raises(Refused, match=cause):
        read(typed, table("Friday"))


@pytest.mark.parametrize(
    "typed",
    [
        *(f"--code {CODE}", f"—code {CODE}", f"–code={CODE}", "--code Pigeon, storm, marble, bacon.", CODE),
        *("pigeon storm marble bacon", "PigeonStormMarbleBacon", "“pigeon–storm–marble–bacon”"),
        *("pigeon stỏm mảble bacon", "pig eon storm marble bacon", f"the code is {CODE}", f"Code: {CODE}"),
        *(f"dealerless join --code {CODE} see you!", f"Friday {CODE}", f"--code {CODE} Friday"),
        *("Friday --code pigeon storm marble bacon", "--code pigeon storm marble bacon a1a1a1a1"),
    ],
)
def test_a_code_finds_the_private_table(typed):
    private = table("Friday", 1, private=True)
    assert read(typed, table("Saturday", 2), private) == [(private, CODE)]


@pytest.mark.parametrize(
    "typed",
    [
        *(f"dealerless join {AN} —code {CODE}.", f"--code {CODE} {AN}", f"{AN} pigeon storm marble bacon"),
        *(f"{AN}, code: {CODE}", f"{CODE}\n{AN}", f"dealerless join --code pigeon storm marble bacon {AN}"),
    ],
)
def test_an_address_and_a_code_come_in_either_order(typed):
    assert read(typed) == [(AN, CODE)]


def test_a_wrong_code_is_tried_as_it_is():
    private = table("Friday", private=True)
    assert read("pigeon storm marble bacn", private) == [(private, "pigeon-storm-marble-bacn")]
    assert read(f"--code pigeon storm {AN}") == [(AN, "pigeon-storm")]


@pytest.mark.parametrize(
    "title",
    [
        "Friday 20:30",
        "25.12.2026",
        "Fri.night",
        "moon river star dream",
        "Code night",
        "An’s — table",
        "!!!",
        "شب ۱",
    ],
)
def test_a_title_is_a_title_whatever_it_looks_like(title):
    wanted = table(title)
    assert read(title, table(f"{title} 2", 2, private=True), wanted) == [(wanted, None)]


def test_a_title_is_found_as_another_keyboard_spells_it():
    mina, an = table("میز مینا", 1), table("An's table", 2)
    assert read("ميز مينا", mina, an) == [(mina, None)]
    assert read("“an’s table”.", mina, an) == read("dealerless join A2A2A2A2.", mina, an) == [(an, None)]
    assert read("dealerless join a2a2a2a2 see you", mina, an) == [(an, None)]
    assert read("Sunday", mina, an) == []
    assert "called 'Sunday'" in read_invitation("Sunday").not_found()


def test_a_pasted_line_may_ask_to_watch():
    assert [read_invitation(f"dealerless join {AN}{flag}").watch for flag in ("", " —watch")] == [False, True]


@given(st.text(st.characters()) | st.text("019af.,:;[]%-/ ۷") | st.just("1" * 1000))
def test_whatever_is_typed_is_read(typed):
    address = read_invitation(typed).address
    assert address is None or (address.host.isascii() and 0 <= address.port < 65536)


@pytest.mark.soak
def test_the_command_takes_a_link_and_a_code_without_quotes(start):
    an = start("An", "open", "catte", "--private", "--port", 0, "--title", "Unquoted")
    opened = an.expect("table")
    words = opened["code"].split("-")
    for name, typed in (("Bo", [f"http://{an.address}/", "--code", *words]), ("Cy", ["Unquoted", *words])):
        assert start(name, "join", *typed).expect("table")["id"] == opened["id"]


@pytest.mark.parametrize("typed", ["Nhà Thuý", "nha thuy", "dealerless join “NHA THUY”!", "thuy"])
def test_a_table_is_found_with_the_tone_on_either_vowel_or_with_no_marks(typed):
    thuy, hoa = table("Nhà Thúy"), table("Nhà Hòa", 2)
    assert [each.target for each in read(typed, hoa, thuy)] == [thuy]


def test_tables_that_differ_only_in_their_marks_are_all_offered_unless_one_is_spelled():
    tables = [table("Nhà Thúy"), table("Nhà Thủy", 2)]
    assert [each.target for each in read("nha thuy", *tables)] == tables
    assert [each.target for each in read("nhà thuỷ", *tables)] == tables[1:]


@pytest.mark.parametrize(("language", "typed"), [("vi", "Bàn riêng"), ("vi", "private"), ("fa", "میز خصوصی")])
def test_a_private_table_is_found_by_the_title_that_the_list_shows(language, typed):
    use_language(language)
    private = table("Private table", private=True)
    assert read(typed, table("Friday", 2), private) == [(private, None)]
