"""An install from the build folder: the program, its files, the library and the Python wheel."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT


def shell(command, **options):
    return subprocess.run(["bash", "-euc", command], check=True, stdout=subprocess.PIPE, text=True,
                          **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Staged, so that anything outside the prefix would show; and used where it is staged."""
    stage = tmp_path_factory.mktemp("stage")
    shell(f"DESTDIR={stage} cmake --install {Path(PROGRAM).parent} --prefix /opt/p")
    assert list(stage.iterdir()) == [stage / "opt"] and os.listdir(stage / "opt") == ["p"]
    return stage / "opt/p"


def test_the_program_runs_a_job_and_explains_itself(prefix, tmp_path):
    (tmp_path / "job.json").write_text('{"kind": "stability", "preset": "rover", "steps": 100}')
    shell(f"{prefix}/bin/perennial run job.json --out out", cwd=tmp_path)
    assert (tmp_path / "out/report.html").exists()
    loaded = shell(f"ldd {prefix}/bin/perennial | grep libmujoco")
    assert str(prefix) in loaded or "=> /lib/" in loaded or "/packages/" in loaded
    assert "ExecStart=/opt/p/bin/perennial " in (
        prefix / "lib/systemd/system/perennial.service").read_text()
    assert "\\-\\-quota\\-mb" in (prefix / "share/man/man1/perennial.1").read_text()
    assert shell(f"""source {prefix}/share/bash-completion/completions/perennial; set +u
        COMP_CWORD=1; _perennial {prefix}/bin/perennial se; echo $COMPREPLY
        COMP_CWORD=2 COMP_WORDS=(perennial serve); _perennial {prefix}/bin/perennial --quo
        echo $COMPREPLY""").split() == ["serve", "--quota-mb"]


def test_a_life_learns_inside_a_program_built_on_the_library(prefix, tmp_path):
    printed = shell(f"""export PKG_CONFIG_PATH={prefix}/lib/pkgconfig:${{PKG_CONFIG_PATH:-}}
        gcc {prefix}/share/doc/perennial/examples/embed.c $(pkg-config --cflags --libs perennial)
        ./a.out""", cwd=tmp_path)
    first, second, third = (int(line.split()[3]) for line in printed.splitlines()[:3])
    assert third - second > max(first, 1500)


def test_the_python_package_installs_from_a_wheel(daemon, tmp_path):
    shell(f"""cp -r {ROOT}/api/python source; cd source
        {sys.executable} -c 'from setuptools import build_meta; build_meta.build_wheel("..")'
        cd ..; {sys.executable} -m pip install --quiet --no-index --no-deps --target site *.whl""",
          cwd=tmp_path)
    printed = shell(f"""PYTHONPATH=site:${{PYTHONPATH:-}} {sys.executable} -c 'import perennial
print(perennial.__file__, perennial.Client().preset("lever")["name"])'""", cwd=tmp_path,
                    env={**os.environ, "PERENNIAL_URL": daemon.url,
                         "PERENNIAL_TOKEN": daemon.token})
    assert printed.split() == [str(tmp_path / "site/perennial/__init__.py"), "lever"]
    assert (tmp_path / "site/perennial/py.typed").exists()
