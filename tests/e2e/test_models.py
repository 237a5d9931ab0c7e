"""Users' own MuJoCo models."""

import io
import struct
import zipfile

import pytest
from checks import refused
from harness import run

SLIDER = """<mujoco>
  <option timestep="0.01"/>{head}
  <worldbody><body name="puck"><joint name="slide" type="slide" axis="1 0 0" damping="1"/>
    <geom {geom}/></body></worldbody>
  <actuator><motor joint="slide" ctrllimited="true" ctrlrange="-2 2"/></actuator>
</mujoco>"""
TASK = {"rewards": {"forward": {"signal": "joint_velocity", "joint": "slide"}}, "substeps": 2}


def slider(head="", geom='size="0.05"'):
    return SLIDER.format(head=head, geom=geom).encode()


def tetrahedron():
    corners = [(0, 0, 0), (0.1, 0, 0), (0, 0.1, 0), (0, 0, 0.1)]
    faces = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
    return bytes(80) + struct.pack("<I", 4) + b"".join(
        struct.pack("<12fH", 0, 0, 0, *(x for i in face for x in corners[i]), 0) for face in faces)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as bundle:
        for path, data in files.items():
            bundle.writestr(path, data)
    return content.getvalue()


def meshed(file):
    return slider(f'<asset><mesh name="m" file="{file}"/></asset>', 'type="mesh" mesh="m"')


def test_a_bundle_with_a_mesh_runs_and_lives_keep_their_model(daemon):
    client = daemon.client
    model = client.put_model("puck", zipped({"robot/puck.xml": meshed("meshes/m.stl"),
                                             "robot/meshes/m.stl": tetrahedron()}))
    assert model["joints"] == ["slide"] and list(model["body"]["actions"]) == ["slide"]
    a = client.create("a", paused=True, body={**model["body"], **TASK})
    twin = a.fork()
    assert len(a.description()["scene"]["geoms"][0]["faces"]) == 12
    client.put_model("puck", slider())
    client.delete_model("puck")
    twin.advance("20s")
    daemon.crash()
    a.advance("20s")
    assert a.hash() == twin.hash() and list(client.models()) == []
    assert run("check", daemon.data).returncode == 0
    with refused(422, "no model", "/body/model"):
        client.create(body=model["body"])


def test_given_only_a_body_the_proposed_networks_learn(client):
    body = {**client.put_model("puck", b"\xef\xbb\xbf" + slider().replace(b"\n", b"\r\n"))["body"],
            **TASK}
    curve = client.submit("evolve", body=body, generations=15, horizon=50).result()["curve"]
    assert curve["mean"][-1] > curve["mean"][0] + 20
    a = client.create(body=body, seed=1, paused=True)
    assert a.description()["description"]["network"]["populations"].keys() == (
        client.propose(body)["network"]["populations"].keys())
    a.advance("1h")
    rewards = a.history("reward", every="10min")["reward"]
    assert rewards[-1] > max(rewards[0], 0) + 0.1


def test_nothing_outside_the_bundle_can_be_read(client, tmp_path):
    (tmp_path / "secret.xml").write_text("<mujoco><private_words/></mujoco>")
    (tmp_path / "outside.stl").write_bytes(tetrahedron())
    for upload in (slider(f'<include file="{tmp_path}/secret.xml"/>'),
                   slider(f'<include file="{"../" * 12}{tmp_path}/secret.xml"/>'),
                   meshed(tmp_path / "outside.stl")):
        with pytest.raises(Exception, match="422.*MuJoCo") as caught:
            client.put_model("bad", upload)
        assert "private_words" not in str(caught.value)
    assert list(client.models()) == []


@pytest.mark.parametrize("upload, status, words", [
    (slider(geom='sise="1"'), 422, "sise"),
    (b"not xml", 422, "MuJoCo"),
    (b"", 422, "send an MJCF"),
    (slider('<size nstack="200000000"/>'), 422, ""),
    (b"<mujoco/>", 422, "degrees of freedom"),
    (zipped({"../model.xml": slider()}), 422, "outside the bundle"),
    (zipped({"/model.xml": slider()}), 422, "outside the bundle"),
    (zipped({"a.xml": slider(), "b.xml": slider()}), 422, "a.xml, b.xml"),
    (zipped({"a.xml": slider()})[:-30], 422, "damaged"),
    (zipped({"a.xml": slider(), "zeros": bytes(130 << 20)}), 413, "128 MiB"),
    (slider(geom='size="1"/>' + '<replicate count="9999" offset="1 0 0">' * 3
            + '<geom size="1"/>' + "</replicate>" * 3 + '<geom size="1"'), 422, ""),
], ids=lambda value: "file" if isinstance(value, bytes) else None)
def test_a_bad_model_is_refused_and_harms_nothing(client, upload, status, words):
    with refused(status, words):
        client.put_model("bad", upload)
    assert client.put_model("good", slider())["name"] == "good"
