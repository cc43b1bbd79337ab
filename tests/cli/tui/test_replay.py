from cli.ui.tui.screens.replay import ReplayPage
from engine import PlainDealer
from p2p.archive import PastHand, Replay
from tests.cli.nights import CATTE, Table
from tests.cli.tui.driving import in_app


async def test_the_money_counts_a_forfeit_that_came_just_before_the_hand():
    night = Table()
    night.void(CATTE, ["An", "Bo"], ["Cy"])
    record = night.hand(CATTE, {"An": 40, "Bo": -20, "Cy": -20})
    view = PlainDealer(CATTE, 3, tally=[20, 20, -40]).view(None)
    hands = [PastHand(record, (False,), lambda own: [view])]
    async with in_app(lambda app: app.show(ReplayPage(Replay("Den", hands, night.records)))) as player:
        await player.see("Step 1 of")
        assert player.sees("+20"), player.screen
        assert player.sees("-40"), player.screen
