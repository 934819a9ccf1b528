"""An S3 server on loopback, and programmes in a house style that the bundled models have never seen."""

import json
import random
import socket
import sys
from base64 import b64encode
from contextlib import closing, suppress
from http.client import HTTPConnection
from itertools import count, filterfalse
from types import SimpleNamespace

import boto3
import pytest

from teikei.passages.promotion import is_held_out
from teikei.timecodes import format_time
from tests.cluster.conftest import cluster  # noqa: F401 (a fixture)
from tests.conftest import Teikei, free_port, wait_for

_BUCKETS = count()
_EPISODES = [f"quiz{number:02}" for number in range(60)]
_PLACES = "函館 小樽 弘前 盛岡 秋田 酒田 日光 川越 鎌倉 金沢 松本 高山 彦根 奈良 姫路 倉敷 尾道 松江 高知 長崎".split()
_THINGS = (
    "帽子 時計 手紙 写真 野菜 自転車 財布 椅子 毛布 鉛筆 茶碗 雑誌 切符 花瓶 眼鏡 封筒 人形 靴下 布団 電池".split()
)
_DEEDS = "忘れた 拾った 借りた 洗った 探した 並べた 運んだ 包んだ 選んだ 落とした 数えた 直した".split()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def get(port, path, login=None):
    """The status is None while nothing listens."""
    headers = {"Authorization": f"Basic {b64encode(login.encode()).decode()}"} if login else {}
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection, suppress(ConnectionError):
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return SimpleNamespace(status=response.status, text=response.read().decode())
    return SimpleNamespace(status=None)


def flower_tasks(port, search=""):
    """The rows of Flower's list of tasks."""
    query = "draw=1&start=0&length=999&order[0][column]=0&columns[0][data]=name&order[0][dir]=asc"
    return json.loads(get(port, f"/tasks/datatable?{query}&search[value]={search}").text)["data"]


@pytest.fixture(scope="session")
def s3_endpoint(tmp_path_factory):
    runner, port = Teikei(tmp_path_factory.mktemp("moto")), free_port()
    try:
        runner.spawn([sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)])
        wait_for(lambda: listens(port))
        yield f"http://127.0.0.1:{port}"
    finally:
        runner.close()


@pytest.fixture
def s3(s3_endpoint, monkeypatch, tmp_path):
    """The settings of an empty store. They are set for this process too."""
    bucket = f"archive-{next(_BUCKETS)}"
    settings = {
        "TEIKEI_STORE": f"s3://{bucket}/teikei",
        "TEIKEI_S3_ENDPOINT": s3_endpoint,
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(tmp_path / "no-config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "no-credentials"),
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    boto3.Session().client("s3", endpoint_url=s3_endpoint).create_bucket(Bucket=bucket)
    return settings


class Quiz:
    """A series that presents each place as the answer to a riddle, and mentions others in passing."""

    held_out = tuple(filter(is_held_out, _EPISODES))[:5]
    training = tuple(filterfalse(is_held_out, _EPISODES))[:10]

    def __init__(self, folder):
        self.folder = folder
        self.inbox = folder / "inbox"
        self.inbox.mkdir()
        self.answers, self.asides = {}, {}
        for programme in (*self.held_out, *self.training):
            self.write(programme)

    def write(self, programme):
        chance, lines = random.Random(programme), []
        self.answers[programme], self.asides[programme] = [], []

        def chat():
            return f"{chance.choice(_THINGS)}と{chance.choice(_THINGS)}を{chance.choice(_DEEDS)}。"

        places = chance.sample(_PLACES, 12)
        for answer, aside in zip(places[:6], places[6:], strict=True):
            self.answers[programme].append((5 * len(lines), 5 * len(lines) + 9, answer))
            lines += [f"正解は{answer}でした。", f"名物は{chance.choice(_THINGS)}なんですって。", chat(), chat()]
            self.asides[programme].append((5 * len(lines), 5 * len(lines) + 4, aside))
            lines += [f"きのう{aside}で{chat()}", chat(), chat()]
        self.seconds = 5 * len(lines)
        cues = (
            f"{n + 1}\n{format_time(5 * n)} --> {format_time(5 * n + 4)}\n{line}\n\n" for n, line in enumerate(lines)
        )
        (self.inbox / f"{programme}.srt").write_text("".join(cues).replace(".", ","), "utf-8")

    def labels(self, right=(), wrong=(), kind="place", complete=True):
        """A file of labels. The wrong ones take the asides for the passages."""
        rows = ["programme,start,end,kind,name,verdict"]
        for programme in (*right, *wrong):
            spans = (self.answers if programme in right else self.asides)[programme]
            for start, end, name in [*spans, *[(0, self.seconds, "")] * complete]:
                rows.append(
                    f"{programme},{format_time(start)},{format_time(end)},{kind},{name},{'yes' if name else 'complete'}"
                )
        (file := self.folder / "labels.csv").write_text("\n".join(rows), "utf-8")
        return file


@pytest.fixture
def quiz(teikei):
    series = Quiz(teikei.folder)
    teikei.env["TEIKEI_INBOX"] = str(series.inbox)
    return series
