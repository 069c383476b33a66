"""relay.py DESCRIPTOR HOST:PORT passes each connection of an inherited listening socket on, until stdin closes.

A socket stays in the network namespace where it was made. So this leads into a namespace, and nothing leads out.
"""

from __future__ import annotations

import socket
import sys
from contextlib import suppress
from threading import Thread


def copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def relay(client: socket.socket, address: str) -> None:
    host, port = address.split(":")
    with suppress(OSError), client, socket.create_connection((host, int(port))) as server:
        requests = Thread(target=copy, args=(client, server), daemon=True)
        requests.start()
        copy(server, client)
        requests.join()


def accept(listener: socket.socket, address: str) -> None:
    while True:
        Thread(target=relay, args=(listener.accept()[0], address), daemon=True).start()


if __name__ == "__main__":
    Thread(target=accept, args=(socket.socket(fileno=int(sys.argv[1])), sys.argv[2]), daemon=True).start()
    print("ready", flush=True)
    sys.stdin.read()
