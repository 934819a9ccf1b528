"""The ways to reach Redis: over TLS, a socket file, or a network that goes silent."""

import select
import socket
import threading
from contextlib import closing, suppress

import pytest

from orchestration.services.demo import SAMPLE
from tests.cluster.conftest import BACK_AT_WORK_SECONDS, logged, outcome
from tests.conftest import free_port, wait_for

INGEST = ("ingest", SAMPLE / "travel/travel01.srt")


class Relay:
    """Passes bytes to a port on loopback. Like a firewall that forgets its table, it can silence what is open."""

    def __init__(self, port):
        self._target, self._listener = ("127.0.0.1", port), socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets, self._silences = [], 0
        threading.Thread(target=self._accept, daemon=True).start()

    def silence(self):
        self._silences += 1

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        for one in (self._listener, *self._sockets):
            one.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(self._target)
                for end in ends:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._sockets += ends
                threading.Thread(target=self._pass, args=(ends, self._silences), daemon=True).start()

    def _pass(self, ends, silences):
        with suppress(OSError, ValueError):
            while True:
                source = select.select(ends, [], [])[0][0]
                if silences != self._silences:
                    return
                if not (data := source.recv(2**16)):
                    break
                ends[source is ends[0]].sendall(data)
        for end in ends:
            end.close()


def test_every_connection_goes_silent(cluster, captions, undisturbed):
    cluster.start_redis()
    with closing(Relay(cluster.redis.get_connection_kwargs()["port"])) as relay:
        cluster.env["TEIKEI_BROKER_URL"] = f"redis://127.0.0.1:{relay.port}/0"
        cluster.start_services()
        jobs = cluster.run_flow(captions, lambda *_: relay.silence())
    assert outcome(cluster) == undisturbed.outcome
    print({kind: round(job["pause"], 1) for kind, job in jobs.items()})
    assert max(job["pause"] for job in jobs.values()) < BACK_AT_WORK_SECONDS


def start_redis_with(cluster, *options):
    server = cluster.spawn(["redis-server", "--bind", "127.0.0.1", "--port", "0", "--save", "", *map(str, options)])
    wait_for(lambda: "ready to accept connections" in server.log.read_text().lower())


def test_a_certificate_must_be_trusted_and_name_the_host(cluster):
    port, certificate = free_port(), cluster.folder / "redis.crt"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout redis.key -out redis.crt -subj /CN=redis -addext"
    assert cluster.spawn([*request.split(), "subjectAltName=IP:127.0.0.1"]).wait() == 0
    files = ("--tls-cert-file", certificate, "--tls-key-file", "redis.key")
    start_redis_with(cluster, "--tls-port", port, *files, "--tls-auth-clients", "no")

    for url in (f"rediss://127.0.0.1:{port}/0", f"rediss://localhost:{port}/0?ssl_ca_certs={certificate}"):
        assert "certificate is not trusted" in cluster(*INGEST, status=1, TEIKEI_BROKER_URL=url).stderr
        worker = cluster.start("worker", TEIKEI_BROKER_URL=url)  # its first connection is kombu's
        wait_for(lambda worker=worker: logged(worker, "CERTIFICATE_VERIFY_FAILED") or logged(worker, " ready."))
        assert not logged(worker, " ready.")
        cluster.kill(worker)

    cluster.env["TEIKEI_BROKER_URL"] = f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}"
    cluster.start_worker()
    assert "Read 1 programme" in cluster(*INGEST).stderr


def test_a_socket_file_with_a_password_and_options(cluster, tmp_path_factory):
    file = tmp_path_factory.mktemp("s") / "redis"  # a socket's path must be short
    start_redis_with(cluster, "--unixsocket", file, "--requirepass", "p@ss/word")
    assert "refuses the login" in cluster(*INGEST, status=1, TEIKEI_BROKER_URL=f"unix://:wrong@{file}").stderr
    cluster.env["TEIKEI_BROKER_URL"] = f"unix://:p%40ss%2Fword@{file}?db=2&socket_timeout=5"
    cluster.start_worker()
    assert "Read 1 programme" in cluster(*INGEST).stderr


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://:hidden@127.0.0.1:{}/0?socket_timeout=5", "Redis does not answer"),
        ("amqp://:hidden@127.0.0.1:{}", "no Redis address"),
        ("redis://:hidden@127.0.0.1:{}/0?socket_timeout=soon", "no Redis address"),
        ("redis://:hidden@127.0.0.1:{}/0?ssl_ca_certs=file", "no option 'ssl_ca_certs'"),
        ("rediss://:hidden@127.0.0.1:{}/0?ssl_cert_reqs=yes", "ssl_cert_reqs is one of"),
    ],
)
def test_a_faulty_address_is_explained(teikei, url, cause):
    said = teikei(*INGEST, status=1, TEIKEI_BROKER_URL=url.format(free_port())).stderr
    assert cause in said and "hidden" not in said
