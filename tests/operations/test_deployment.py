"""The deployment files: checked by their own tools, and each service's command line run outside a container."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

import pytest
import redis
import yaml

from tests.conftest import free_port, wait_for
from tests.operations.conftest import get

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text().replace("\\\n", "")
SECRETS = {"TEIKEI_REDIS_PASSWORD": "s3cretRedis", "TEIKEI_FLOWER_LOGIN": "operator:s3cretFlower"}


class Container(NamedTuple):
    command: list[str]
    env: dict[str, str]
    probe: list[str] | str  # a command, or a path to get


def run(*command, **options):
    if command[0] in ("docker-compose", "kustomize") and not (shutil.which(command[0]) or os.environ.get("CI")):
        pytest.skip(f"{command[0]} is not installed")
    path = options.get("env", {}).get("PATH")  # None is this process's
    assert shutil.which(command[0], path=path), f"this test needs {command[0]}; scripts/test installs it"
    return subprocess.run(command, capture_output=True, text=True, **{"cwd": ROOT} | options)


def output(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def instructions(name):
    return re.findall(rf"^{name} (.*)", DOCKERFILE, re.MULTILINE)


def compose(without=None):
    env = {name: value for name, value in (SECRETS | {"TEIKEI_INBOX": "/captions"}).items() if name != without}
    program = shutil.which("docker-compose") or "docker-compose"
    return run(program, "--env-file", "/dev/null", "config", "--format", "json", env=env)


def compose_containers(_):
    return {
        name: Container(
            [word.replace("$$", "$") for word in service["command"]],
            {name: value for name, value in service["environment"].items() if value},
            service["healthcheck"]["test"][1:],
        )
        for name, service in json.loads(compose().stdout)["services"].items()
    }


def kubernetes_containers(request):
    resources = list(yaml.safe_load_all(output("kustomize", "build", "deploy")))
    sources = {one["metadata"]["name"]: one["data"] for one in resources if one["kind"] == "ConfigMap"}
    sources |= {"passwords": SECRETS, "store": request.getfixturevalue("s3")}
    containers = {}
    for resource in (one for one in resources if one["kind"] in ("Deployment", "StatefulSet")):
        (container,), env = resource["spec"]["template"]["spec"]["containers"], {}
        for source in container.get("envFrom", ()):
            env |= sources[(source.get("configMapRef") or source["secretRef"])["name"]]
        for variable in container["env"]:
            if secret := variable.get("valueFrom", {}).get("secretKeyRef"):
                env[variable["name"]] = sources[secret["name"]][secret["key"]]
            else:  # as in Kubernetes, only an earlier variable can be named
                env[variable["name"]] = re.sub(r"\$\((\w+)\)", lambda name, env=env: env[name[1]], variable["value"])
        probe = container.get("livenessProbe") or container["readinessProbe"]
        probe = probe["exec"]["command"] if "exec" in probe else probe["httpGet"]["path"]
        containers[resource["metadata"]["name"]] = Container(container["args"], env, probe)
    return containers


def test_the_image_is_lint_free_and_not_root():
    output(BIN / "hadolint", "deploy/Dockerfile")
    assert int(instructions("USER")[-1]) > 0


def test_what_the_image_copies_builds_the_whole_package(tmp_path):
    allowed = (ROOT / ".dockerignore").read_text().split()
    for copy in instructions("COPY"):
        for source in [] if copy.startswith("--from") else copy.split()[:-1]:
            assert f"!{source}" in allowed
            (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(ROOT / source, tmp_path / source)
    output("uv", "build", "--wheel", cwd=tmp_path)
    names = zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).namelist()
    assert {"teikei/models/place.json", "schemas/jobs.py", "workers/logs.py", "orchestration/cli/app.py"} <= set(names)


@pytest.mark.parametrize("secret", SECRETS)
def test_compose_has_no_default_secret(secret):
    done = compose(without=secret)
    assert done.returncode and secret in done.stderr


def test_compose_publishes_only_flower_and_the_console_and_only_on_loopback():
    services = json.loads(compose().stdout)["services"]
    published = [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", ())]
    assert sorted(published) == [("console", "127.0.0.1"), ("flower", "127.0.0.1")]
    assert "container_name" not in services["worker"]  # or it could not be scaled


def test_the_manifests_are_valid_and_hold_no_secret(tmp_path):
    (file := tmp_path / "all.yaml").write_text(output("kustomize", "build", "deploy"))
    resources = list(yaml.safe_load_all(file.read_text()))
    assert output(BIN / "kubernetes-validate", "--strict", file).count("passed") == len(resources)
    assert "Secret" not in {one["kind"] for one in resources}
    pods = [one["spec"]["template"] for one in resources if "template" in one.get("spec", {})]
    assert len(pods) == 6 and all(pod["spec"]["securityContext"]["runAsNonRoot"] for pod in pods)
    for service in (one["spec"] for one in resources if one["kind"] == "Service"):
        assert "type" not in service
        assert any(service["selector"].items() <= pod["metadata"]["labels"].items() for pod in pods)


@pytest.mark.parametrize("deployment", [compose_containers, kubernetes_containers])
def test_the_services_own_command_lines_do_a_night(deployment, teikei, quiz, request):
    containers, redis_port, flower_port = deployment(request), free_port(), free_port()
    assert set(containers) == {"redis", "worker", "orchestrator", "beat", "flower", "console"}
    ports = {"flower": flower_port, "console": free_port()}
    settings = teikei.folder / "redis.conf"
    settings.write_text((ROOT / "deploy/redis.conf").read_text() + f"bind 127.0.0.1\nport {redis_port}\n")
    image = dict(word.split("=") for word in shlex.split(instructions("ENV")[0]) if word.startswith("TEIKEI_"))
    del teikei.env["TEIKEI_INBOX"]
    teikei.env["PATH"] = f"{BIN}:{teikei.env['PATH']}"

    def outside(name, text):
        """Only addresses and paths differ from the container's."""
        for inside, here in {
            r"^/(store|inbox)$": rf"{teikei.folder}/\1",
            r"^/(?:tmp/)?(cache|alive)$": rf"{teikei.folder}/{name}-\1",
            r"/etc/\S*redis.conf": str(settings),
            "@redis:6379": f"@127.0.0.1:{redis_port}",
            "redis-cli": f"redis-cli -p {redis_port}",
            r"0\.0\.0\.0": "127.0.0.1",
            ":5555": f":{flower_port}",
            ":8420": f":{ports['console']}",
        }.items():
            text = re.sub(inside, here, text)
        return text

    at_once = {"TEIKEI_NIGHTLY_AT": "0:00", "TEIKEI_NIGHTLY_FAST": "1"}
    envs = {
        name: {key: outside(name, value) for key, value in (image | own.env | at_once).items()}
        for name, own in containers.items()
    }

    def is_healthy(name):
        if isinstance(probe := containers[name].probe, str):
            return get(ports[name], probe).status == 200
        return not run(*(outside(name, word) for word in probe), env=teikei.env | envs[name]).returncode

    assert not is_healthy("redis") and not is_healthy("beat") and not is_healthy("flower")
    teikei("users", "add", "first", "--role", "operator", stdin="long enough\n", process=True, **envs["console"])
    for name in sorted(containers, key=lambda name: name != "redis"):
        entrypoint = [] if name == "redis" else json.loads(instructions("ENTRYPOINT")[0])
        command = [outside(name, word) for word in (*entrypoint, *containers[name].command)]
        teikei.spawn(command + [f"--port={ports.get(name)}"] * (name in ports), **envs[name])
    for name in containers:
        wait_for(lambda name=name: is_healthy(name), 240)

    teikei.env |= envs["orchestrator"]
    night = wait_for(lambda: teikei.records("jobs", "list"))[0]["id"]
    assert teikei.records("jobs", "watch", night)[-1]["result"]["extracted"] == 15
    assert get(flower_port, "/tasks").status == get(ports["console"], "/api/jobs").status == 401
    assert get(flower_port, "/tasks", SECRETS["TEIKEI_FLOWER_LOGIN"]).status == 200
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", redis_port).ping()
    client = redis.Redis.from_url(envs["worker"]["TEIKEI_BROKER_URL"], decode_responses=True)
    assert client.config_get("appendonly", "maxmemory-policy") == {
        "appendonly": "yes",
        "maxmemory-policy": "noeviction",
    }
    assert not any("s3cret" in process.log.read_text() + " ".join(process.cmdline()) for process in teikei.processes)
