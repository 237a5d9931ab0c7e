"""The API as objects. Keyword arguments are the fields that the OpenAPI document lists."""

import io
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

import numpy
from numpy.typing import NDArray

from .http import Connection, Json
from .streams import Stream

Arrays = dict[str, NDArray[Any]]
_LONG_WAIT = "60s"


def _path(collection: str, name: object) -> str:
    return f"/v1/{collection}/{quote(str(name), safe='')}"


class Instance:
    """A handle on an instance. It holds only the name."""

    def __init__(self, client: "Client", name: str) -> None:
        self.client = client
        self.name = name
        self.path = _path("instances", name)

    def _post(self, action: str, body: object = None, **query: Any) -> Json:
        return self.client.call("POST", f"{self.path}/{action}", body, **query)

    def _arrays(self, table: str, **query: Any) -> Arrays:
        content = self.client.send("GET", f"{self.path}/{table}", format="npz", **query)
        with numpy.load(io.BytesIO(content)) as arrays:
            return dict(arrays)

    def status(self) -> Json:
        return self.client.call("GET", self.path)

    def description(self) -> Json:
        return self.client.call("GET", self.path + "/description")

    def change(self, **fields: Any) -> Json:
        return self.client.call("PATCH", self.path, fields)

    def delete(self) -> Json:
        return self.client.call("DELETE", self.path)

    def pause(self) -> Json:
        return self._post("pause")

    def resume(self) -> Json:
        return self._post("resume")

    def advance(self, by: str | None = None, *, to: str | None = None, wait: bool = True) -> Json:
        status = self._post("advance", {"by": by, "to": to}, wait=_LONG_WAIT if wait else None)
        return self.wait() if wait and status["state"] == "running" else status

    def wait(self) -> Json:
        """The status, once no advance is under way."""
        while True:
            status = self.client.call("GET", self.path, wait=_LONG_WAIT)
            if not status["recovering"] and (status["state"] != "running"
                                             or status["advance_to_s"] is None):
                return status

    def hash(self) -> str:
        return str(self.client.call("GET", self.path + "/hash")["hash"])

    def fork(self, name: str | None = None, **fields: Any) -> "Instance":
        return Instance(self.client, self._post("fork", {"name": name, **fields})["name"])

    def perturb(self, kind: str, *, duration: str | None = None, dry_run: bool = False,
                **fields: Any) -> Json:
        """`duration` is the field `for`."""
        return self.protocol([{"kind": kind, **({"for": duration} if duration else {}), **fields}],
                             dry_run=dry_run)[0]

    def protocol(self, perturbations: Sequence[Json], *, dry_run: bool = False) -> list[Json]:
        return list(self._post("perturbations", perturbations, dry_run=dry_run)["items"])

    def perturbations(self) -> list[Json]:
        return list(self.client.items(self.path + "/perturbations"))

    def cancel(self, perturbation: int) -> None:
        self.client.call("DELETE", f"{self.path}/perturbations/{perturbation}")

    def checkpoint(self, name: str | None = None) -> Json:
        return self._post("checkpoints", {"name": name})

    def checkpoints(self) -> list[Json]:
        return list(self.client.items(self.path + "/checkpoints"))

    def delete_checkpoint(self, name: str) -> None:
        self.client.call("DELETE", f"{self.path}/checkpoints/{quote(name, safe='')}")

    def restore(self, checkpoint: str | int | None = None, *, at: str | None = None) -> Json:
        return self._post("restore", {"checkpoint": checkpoint, "at": at})

    def events(self) -> list[Json]:
        return list(self.client.items(self.path + "/events"))

    def history(self, *metrics: str, start: str | None = None, end: str | None = None,
                every: str | None = None) -> Arrays:
        """`age_s` and each metric, with NaN for an empty bin."""
        return self._arrays("history", metrics=metrics or None, every=every,
                            **{"from": start, "to": end})

    def synapses(self, *projections: str, functional: bool = False) -> Arrays:
        return self._arrays("synapses", projection=projections or None, functional=functional)

    def replay(self, start: str, end: str) -> Arrays:
        """Arrays with names such as `spikes.ticks` and `steps.actions.left`."""
        return self._arrays("replay", **{"from": start, "to": end})

    def export(self, checkpoints: str = "named") -> bytes:
        return self.client.send("GET", self.path + "/export", checkpoints=checkpoints)

    def stream(self, *topics: str, timeout: float | None = None) -> Stream:
        return Stream(self.client.socket(self.path + "/stream", timeout, topics=topics or None,
                                         format="binary"))

    def link(self) -> Json:
        return self.client.call("GET", self.path + "/link")

    def arm(self) -> Json:
        return self._post("arm")

    def disarm(self) -> Json:
        return self._post("disarm")


class Job:
    """A handle on a job. It holds only the id."""

    def __init__(self, client: "Client", number: int) -> None:
        self.client = client
        self.id = number
        self.path = _path("jobs", number)

    def status(self) -> Json:
        return self.client.call("GET", self.path)

    def wait(self) -> Json:
        """The job, once it has ended."""
        while not (job := self.client.call("GET", self.path, wait=_LONG_WAIT))["ended"]:
            pass
        return job

    def result(self) -> Json:
        """Waits for it, and raises RuntimeError if the job fails or is cancelled."""
        job = self.wait()
        if job["state"] != "done":
            raise RuntimeError(f"job {self.id} is {job['state']}: {job['error']}")
        return dict(job["result"])

    def cancel(self) -> Json:
        return self.client.call("POST", self.path + "/cancel")

    def delete(self) -> None:
        self.client.call("DELETE", self.path)

    def report(self, form: str = "html") -> str:
        return self.client.send("GET", self.path + "/report", format=form).decode()


class Client(Connection):
    """A daemon. `call`, `send` and `items` reach any route."""

    def create(self, name: str | None = None, **fields: Any) -> Instance:
        return Instance(self, self.call("POST", "/v1/instances", {"name": name, **fields})["name"])

    def instance(self, name: str) -> Instance:
        return Instance(self, name)

    def instances(self) -> Iterator[Json]:
        return self.items("/v1/instances")

    def import_instance(self, exported: bytes, name: str | None = None) -> Instance:
        status = self.call("POST", "/v1/instances/import", exported, name=name)
        return Instance(self, status["name"])

    def trash(self) -> Iterator[Json]:
        return self.items("/v1/trash")

    def undelete(self, entry: int, name: str | None = None) -> Instance:
        status = self.call("POST", _path("trash", entry) + "/restore", {"name": name})
        return Instance(self, status["name"])

    def purge(self, entry: int) -> None:
        self.call("DELETE", _path("trash", entry))

    def submit(self, kind: str, **fields: Any) -> Job:
        return Job(self, self.call("POST", "/v1/jobs", {"kind": kind, **fields})["id"])

    def estimate(self, kind: str, **fields: Any) -> Json:
        return self.call("POST", "/v1/jobs", {"kind": kind, **fields}, dry_run=True)

    def job(self, number: int) -> Job:
        return Job(self, number)

    def jobs(self, state: str | None = None, parent: int | None = None) -> Iterator[Json]:
        return self.items("/v1/jobs", state=state, parent=parent)

    def genomes(self) -> Iterator[Json]:
        return self.items("/v1/genomes")

    def genome(self, name: str) -> Json:
        return self.call("GET", _path("genomes", name))

    def put_genome(self, name: str, genome: Json) -> Json:
        return self.call("PUT", _path("genomes", name), genome)

    def delete_genome(self, name: str) -> None:
        self.call("DELETE", _path("genomes", name))

    def models(self) -> Iterator[Json]:
        return self.items("/v1/models")

    def put_model(self, name: str, mjcf_or_zip: bytes, main: str | None = None) -> Json:
        return self.call("PUT", _path("models", name), mjcf_or_zip, main=main)

    def delete_model(self, name: str) -> None:
        self.call("DELETE", _path("models", name))

    def propose(self, body: Json, purpose: str = "sampling") -> Json:
        return self.call("POST", "/v1/proposals", {"body": body, "for": purpose})

    def presets(self) -> Iterator[Json]:
        return self.items("/v1/presets")

    def preset(self, name: str) -> Json:
        return self.call("GET", _path("presets", name))

    def tokens(self) -> Iterator[Json]:
        return self.items("/v1/tokens")

    def create_token(self, name: str, role: str, instance: str | None = None) -> str:
        fields = {"name": name, "role": role, "instance": instance}
        return str(self.call("POST", "/v1/tokens", fields)["token"])

    def revoke_token(self, name: str) -> None:
        self.call("DELETE", _path("tokens", name))

    def lab(self) -> Json:
        return self.call("GET", "/v1/lab")

    def stream(self, timeout: float | None = None) -> Stream:
        """Changes to instances and jobs."""
        return Stream(self.socket("/v1/stream", timeout))
