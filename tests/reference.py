"""Writes docs/reference.md from the OpenAPI document. A test checks that it is up to date.

    PYTHONPATH=tests:api/python python3 tests/reference.py
"""

import json
import tempfile
from pathlib import Path

from harness import ROOT, Daemon

HEAD = """# Reference

Every route, and every field of a request or description. `tests/reference.py` makes this page from
`GET /v1/openapi.json`, which also has the query parameters and the replies. A default of
*required* means that there is none.
"""


def number(value):
    return f"{value:g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def allowed(schema):
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "minimum" in schema:
        return f"{number(schema['minimum'])} to {number(schema['maximum'])}"
    return "a duration" if schema.get("format") == "perennial-duration" else ""


def table(fields, required=()):
    rows = []
    for name, schema in fields.items():
        default = f"`{json.dumps(schema['default'])}`" if "default" in schema else ""
        default = "*required*" if name in required else default if len(default) < 60 else ""
        meaning = schema.get("description", "")
        rows.append(f"| `{name}` | {default} | {allowed(schema)} | {meaning} |")
    return rows and ["| Field | Default | Values | Meaning |", "|---|---|---|---|", *rows, ""]


def plain(title, schema):
    return [f"## {title}", "", *table(schema["properties"], schema.get("required", ()))]


def kinds(title, schema):
    """Fields that all kinds have stand once, and those of an earlier kind are only named."""
    choices = schema["oneOf"]
    common = {name: field for name, field in choices[0]["properties"].items()
              if all(choice["properties"].get(name) == field for choice in choices)}
    lines, earlier = [f"## {title}", "", *table(common, choices[0]["required"])], {}
    for choice in choices:
        own = {name: field for name, field in choice["properties"].items()
               if name not in common and "const" not in field}
        shared = max(({name: kind for name in own if fields.get(name) == own[name]}
                      for kind, fields in earlier.items()), key=len, default={})
        shared = shared if len(shared) > 2 else {}
        lines += [f"### `{choice['title']}`", "", choice["description"], ""]
        if shared:
            lines += [f"As for `{next(iter(shared.values()))}`: "
                      + ", ".join(f"`{name}`" for name in shared) + ".", ""]
        lines += table({name: field for name, field in own.items() if name not in shared},
                       choice["required"])
        earlier[choice["title"]] = own
    return lines


def page(document):
    schemas = document["components"]["schemas"]
    network = schemas["Network"]["properties"]
    lines = [HEAD, "## Routes", "", "| Route | Role | |", "|---|---|---|"]
    lines += [f"| `{method.upper()} {path}` | {operation['x-role']} | {operation['summary']} |"
              for path, methods in document["paths"].items()
              for method, operation in methods.items()]
    lines += ["", *plain("A new instance", schemas["NewInstance"]),
              *plain("A fork", schemas["Fork"])]
    for name, guard in schemas["Guards"]["properties"].items():
        lines += plain(f"The guard `{name}`", guard)
    lines += plain("Networks", schemas["Network"])
    for part in "populations", "projections", "decoders":
        lines += kinds(part.capitalize(), network[part]["additionalProperties"])
    for title, name in ("Bodies", "Body"), ("Perturbations", "NewPerturbation"), ("Jobs", "NewJob"):
        lines += kinds(title, schemas[name])
    return "\n".join(lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder) / "data") as daemon:
        (ROOT / "docs/reference.md").write_text(page(daemon.client.call("GET", "/v1/openapi.json")))
