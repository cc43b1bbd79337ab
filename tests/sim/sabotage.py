"""Ways to switch off each rule for signing, to show that the simulator would notice."""

from unittest.mock import patch

from p2p.caller import Caller
from p2p.journal import Signed
from p2p.keeper import Keeper
from p2p.seat import Seat
from p2p.signer import Signer
from protocol.entries import sign_entry

_sign_call, _recall, _closed, _tidy = Signer.sign_call, Signer.recall, Signer.closed, Seat.tidy
_is_time_to_write = Caller._is_time_to_write


def _keep_the_ticket(signer, call, previous):
    ticket, entry = signer.ticket, _sign_call(signer, call, previous)
    signer.ticket = ticket
    return entry


def _stay_live_under_older_calls(signer, call):
    if call in signer.opens:
        signer._live = call
    _closed(signer, call)


def _stay_live_after_a_restart(signer, kept):
    _recall(signer, kept)
    signer._live = next(reversed(signer.opens), signer._live)


def _withdraw_older_calls(signer, call, previous):
    signer.forget(lambda point, entry: True)
    return _sign_call(signer, call, previous)


def _erase_under_an_open_call(seat):
    if seat._signer.opens:
        seat.erase()
    _tidy(seat)


def _write_only_once(caller, *arguments):
    return not caller._signer.opens and _is_time_to_write(caller, *arguments)


def _send_before_syncing(signer, previous, kind, payload):
    entry = sign_entry(signer._identity, signer._table, previous, kind, payload)
    signer._journal.append(Signed(entry.data))
    return entry


def _always(*_):
    return True


RULES = {
    "a call must follow your head": patch.object(Signer, "follows_head", _always),
    "a call must bear your ticket": patch.object(Signer, "bears_ticket", _always),
    "a ticket is good for one call": patch.object(Signer, "sign_call", _keep_the_ticket),
    "write only under your last call": patch.object(Signer, "closed", _stay_live_under_older_calls),
    "write only under a call of this run": patch.object(Signer, "recall", _stay_live_after_a_restart),
    "only your own calls move your line": patch.object(Keeper, "_was_signed_elsewhere", _always),
    "show nothing under an open call": patch.object(Signer, "may_be_replaced", lambda *_: False),
    "erase nothing under an open call": patch.object(Seat, "tidy", _erase_under_an_open_call),
    "people decide first": patch.object(Caller, "_fits", _always),
    "write another if a call fails": patch.object(Caller, "_is_time_to_write", _write_only_once),
    "a call is never withdrawn": patch.object(Signer, "sign_call", _withdraw_older_calls),
    "sync before sending": patch.object(Signer, "_record", _send_before_syncing),
}
