"""The same as `compare`, on seven copies of its cluster. It needs about 20 GiB."""

from __future__ import annotations

import compare
from rig.clients import Peer, has_peer
from rig.tables import Settings

COPIES = 7


def run(settings: Settings) -> str:
    # Untrimmed, the peer would not fit beside the API server.
    peers = [Peer(trimmed=True)] if has_peer() else []
    return compare.beside(peers, COPIES, compare.TARGETS | {compare.PEAK: 0.025}, settings)
