"""A NATS server on loopback and `perennial worker` processes, for tests and benchmarks."""

import shutil
import socket
import subprocess
from contextlib import ExitStack

from harness import PROGRAM, until


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"nats://lab:secret@127.0.0.1:{self.port}"

    def spawn(self, *command, **options):
        with (self.folder / "cluster.log").open("a") as log:
            process = subprocess.Popen(list(map(str, command)), stderr=log, **options)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start_server(self):
        program = shutil.which("nats-server") or "/usr/sbin/nats-server"
        server = self.spawn(program, "--jetstream", "--store_dir", self.folder / "nats", "--addr",
                            "127.0.0.1", "--port", self.port, "--user", "lab", "--pass", "secret")
        until(self.is_listening)
        return server

    def start_worker(self, prefix=()):
        return self.spawn(*prefix, PROGRAM, "worker", "--nats", self.url, "--workers", 1)
