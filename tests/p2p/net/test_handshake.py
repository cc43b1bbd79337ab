"""What a link proves, against callers and listeners that break the handshake by hand."""

import asyncio
import ssl
from contextlib import suppress
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2p.address import Address
from p2p.errors import Unreachable
from p2p.net.links import first_contact as contact
from p2p.net.links import tls
from p2p.net.links.handshake import MAX_FRAME, Greeting, HandshakeMessage, LinkClaim, SignedClaim, read_hello
from p2p.net.version import MAGIC
from protocol.wire import Malformed, pack, unpack
from tests.p2p.meshes import closed, exchange, hello, identity, until

NEUTRAL = (1).to_bytes(32, "little")  # The point of order one.
SIGNS_ANYTHING = NEUTRAL + bytes(32)


@pytest.fixture(autouse=True)
def _quick_refusals(monkeypatch):
    monkeypatch.setattr(contact, "PATIENCE_IF_REFUSED", 0)


def proof(signer, listener, greeting, key=None):
    claim = LinkClaim(key or signer.key, greeting.table, False, 1)
    return SignedClaim(claim, signer.sign("link/dial", listener + greeting.nonce + pack(claim)))


async def is_taken(node, channel, sent):
    """Sends a proof and agrees to the link, as a sound caller would."""
    channel.write([hello(sent), pack(HandshakeMessage(None, b""))])
    try:
        assert unpack(await channel.read(MAX_FRAME), HandshakeMessage) == HandshakeMessage(None, b"")
    except ConnectionError:
        assert ("linked", sent.claim.key) not in node.log
        return False
    await until(lambda: sent.claim.key in node.links)
    return True


async def greeted(net, node):
    channel = await net.channel(node)
    return channel, await read_hello(channel, Greeting)


async def test_a_sound_proof_is_taken_over_tls_1_3(net):
    an = await net.node("An")
    channel, greeting = await greeted(net, an)
    assert (channel.listener_key(), channel._tls.version()) == (an.key, "TLSv1.3")
    assert await is_taken(an, channel, proof(identity("Linh"), an.key, greeting))


async def test_a_caller_cannot_claim_a_key_that_it_lacks(net):
    an = await net.node("An")
    channel, greeting = await greeted(net, an)
    assert not await is_taken(an, channel, proof(identity("Sam"), an.key, greeting, identity("Linh").key))


async def test_a_proof_is_good_for_one_connection(net):
    an = await net.node("An")
    (_, old), (channel, _) = await greeted(net, an), await greeted(net, an)
    assert not await is_taken(an, channel, proof(identity("Linh"), an.key, old))


async def test_the_signature_covers_the_claim(net):
    an = await net.node("An")
    channel, greeting = await greeted(net, an)
    signature = proof(identity("Linh"), an.key, greeting).signature
    assert not await is_taken(
        an, channel, SignedClaim(LinkClaim(identity("Linh").key, net.table, False, 2), signature)
    )


async def test_a_relayed_handshake_is_refused(net):
    """Linh dials Sam, who passes An's greeting to her and her proof to An."""
    an, linh = await net.node("An"), await net.node("Linh")
    upstream, greeting = await greeted(net, an)
    proofs = []

    async def relay(channel):
        channel.write([hello(greeting)])
        proofs.append(await read_hello(channel, SignedClaim))

    await linh.mesh._dial(await net.impostor("Sam", relay))
    assert proofs[0].claim.key == linh.key
    assert not await is_taken(an, upstream, proofs[0])


async def test_a_caller_with_a_small_order_key_is_refused(net):
    an = await net.node("An")
    channel, _ = await greeted(net, an)
    assert not await is_taken(
        an, channel, SignedClaim(LinkClaim(NEUTRAL, net.table, False, 1), SIGNS_ANYTHING)
    )


def certificate_of(key):
    private = identity("Sam").private
    with_key = tls._certificate(SimpleNamespace(private=private)).decode()
    return ssl.PEM_cert_to_DER_cert(with_key).replace(identity("Sam").key, key)


@pytest.mark.parametrize(
    "certificate", [None, b"junk", certificate_of(NEUTRAL)], ids=["none", "junk", "small"]
)
def test_a_listener_whose_certificate_holds_no_sound_key_is_refused(certificate):
    def key_in(der):
        return tls.Channel.listener_key(SimpleNamespace(_tls=SimpleNamespace(getpeercert=lambda **_: der)))

    Ed25519PublicKey.from_public_bytes(NEUTRAL)  # The library itself has no objection.
    assert key_in(certificate_of(identity("An").key)) == identity("An").key
    with pytest.raises(Malformed):
        key_in(certificate)


async def test_a_caller_with_the_listeners_own_key_is_refused(net):
    an = await net.node("An")
    channel, greeting = await greeted(net, an)
    assert not await is_taken(an, channel, proof(an.identity, an.key, greeting))


async def test_a_caller_that_says_nothing_is_hung_up_on(net, monkeypatch):
    monkeypatch.setattr("p2p.net.links.listener.HANDSHAKE_TIMEOUT", 0.05)
    assert await closed(await net.socket(await net.node("An")))


async def test_older_tls_is_refused(net):
    an = await net.node("An")
    context = tls.dialling_context.__wrapped__()
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_2
    with pytest.raises((ssl.SSLError, ConnectionError)):
        await (await net.socket(an)).secure(context)


async def test_another_table_is_not_linked(net, monkeypatch):
    monkeypatch.setattr(contact, "PATIENCE_IF_SHUT", 0)
    an, linh = await net.node("An"), await net.node("Linh", table=bytes(range(32)))
    with pytest.raises(Unreachable, match="Another table"):
        await linh.mesh.reach([an.address])
    assert an.log == linh.log == []


async def test_another_program_at_the_address_is_named(net, monkeypatch):
    monkeypatch.setattr(contact, "PATIENCE_IF_SHUT", 0)

    async def web_server(reader, writer):
        with suppress(OSError):
            await reader.read(1 << 16)
            writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    server = await asyncio.start_server(web_server, "127.0.0.1", 0)
    net.callback(server.close)
    linh = await net.node("Linh", table=None)
    with pytest.raises(Unreachable, match="not a Dealerless table"):
        await linh.mesh.reach([Address(*server.sockets[0].getsockname())])


@pytest.mark.parametrize(
    "junk", [b"", MAGIC, hello(None), hello(HandshakeMessage(None, b"")), bytes(MAX_FRAME + 1)], ids=range(5)
)
async def test_junk_in_place_of_a_proof_drops_that_caller_alone(net, junk):
    an, linh = await net.node("An"), await net.node("Linh")
    await linh.reach(an)
    channel = await net.channel(an)
    channel.write([junk])
    assert await closed(channel)
    assert await exchange(an, linh)
    assert an.log == [("linked", linh.key)]


async def test_the_key_file_that_tls_needs_is_encrypted_and_then_deleted(net, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    files, load = [], ssl.SSLContext.load_cert_chain

    def spy(context, path, password):
        files.append(path.read_bytes())
        load(context, path, password=password)

    monkeypatch.setattr(ssl.SSLContext, "load_cert_chain", spy)
    await net.node("An")
    assert files[0].startswith(b"-----BEGIN ENCRYPTED PRIVATE KEY-----")
    assert list(tmp_path.iterdir()) == []
