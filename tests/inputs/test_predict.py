"""`predict`, with a function, and with the real `llm` client against a server on this machine."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from labeller.workspace.inputs import requests
from tests.driving import new_project

KEY = "sk-test-4f9a1c"
DOCS = {f"d{n}": f"1. Fee. The fee is ${n}00.00." for n in range(1, 7)}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(requests, "FIRST_WAIT", 0.001)
    (tmp_path / "fields.toml").write_text('[types.deal.fields]\nfee = "money"\nlaw = "text"\n')
    (tmp_path / "texts").mkdir()
    for doc, text in DOCS.items():
        (tmp_path / "texts" / f"{doc}.txt").write_text(text)
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "fields.toml")
    project("add", tmp_path / "texts")
    return project


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request | {"key": self.headers["authorization"]})
        text = request["messages"][-1]["content"]
        fee = text.partition("$")[2].partition(".")[0]
        own = {"status": 200, "finish": "stop", "tokens": 50} | self.server.behave(fee)
        answer = {"fee": {"quote": f"is ${fee}.00", "value": int(fee)}, "law": {"quote": "", "value": None}}
        choice = {
            "index": 0,
            "finish_reason": own["finish"],
            "message": {"role": "assistant", "content": json.dumps(answer)},
        }
        usage = {"prompt_tokens": own["tokens"], "completion_tokens": 5, "total_tokens": 55}
        body = {
            "id": "c",
            "object": "chat.completion",
            "created": 0,
            "model": "tiny-1",
            "choices": [choice],
            "usage": usage,
        }
        content = json.dumps(
            body if own["status"] == 200 else {"error": {"message": own.get("message", "No.")}}
        ).encode()
        self.send_response(own["status"])
        # The client's own retries would hide ours.
        for name, value in {
            "content-type": "application/json",
            "content-length": len(content),
            "retry-after": "0.01",
            "x-should-retry": "false",
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.behave = [], lambda fee: {}
        server.handle_error = lambda *arguments: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        (home := tmp_path / "llm").mkdir()
        model = {"model_id": "local", "model_name": "tiny", "supports_schema": True, "api_key_name": "local"}
        model["api_base"] = f"http://127.0.0.1:{server.server_port}/v1"
        (home / "extra-openai-models.yaml").write_text(json.dumps([model]))
        (home / "keys.json").write_text(json.dumps({"local": KEY}))
        monkeypatch.setenv("LLM_USER_PATH", str(home))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def fees(project, run="m", key="value"):
    cells = (project.json("show", doc)["fields"]["fee"]["predictions"] for doc in DOCS)
    return [each[run][key] for each in cells if run in each]


def stored(project):
    return b"".join(file.read_bytes() for file in project.root.iterdir() if file.is_file())


PREDICT = ("predict", "--name", "m", "--model", "local", "--yes")


def test_a_model_makes_predictions_with_quotes_and_never_a_label(project, server):
    report = project.json(*PREDICT, "--option", "temperature=0")
    assert (report["models"], report["input_tokens"], report["output_tokens"]) == (["tiny-1"], 300, 30)
    assert (fees(project), set(fees(project, key="anchor"))) == ([100, 200, 300, 400, 500, 600], {"exact"})
    assert project.json("log") == []
    first = server.requests[0]
    system, user = (each["content"] for each in first["messages"])
    assert (first["key"], first["temperature"], user in DOCS.values()) == (f"Bearer {KEY}", 0, True)
    assert first["response_format"]["json_schema"]["schema"] == json.loads(project("schema", "--cited"))
    assert "Only what the document says" in system == project.json("status")["runs"]["m"]["prompt"]
    assert KEY.encode() not in stored(project)
    assert "never changes" in project.refused(*PREDICT)
    assert len(server.requests) == 6


def test_it_says_where_and_how_much_and_sends_nothing_unasked(project, server):
    message = project.refused(*PREDICT[:-1])
    assert all(
        words in message for words in ("6 documents", "tokens", f"127.0.0.1:{server.server_port}", "--yes")
    )
    assert server.requests == []


def test_a_trials_answers_are_not_paid_for_again(project, server):
    project("predict", "--name", "trial", "--model", "local", "--yes", "--docs", 2)
    project(*PREDICT)
    assert (fees(project, "trial"), len(fees(project)), len(server.requests)) == ([100, 200], 6, 6)
    project("predict", "--name", "witness", "--model", "local", "--yes")
    assert len(server.requests) == 12


def test_several_go_at_once_and_all_back_off(project, server):
    together, refusals = threading.Barrier(3, timeout=60), iter(range(4))

    def behave(fee):
        if len(server.requests) <= 3:
            together.wait()
        return {"status": 429} if next(refusals, None) is not None else {}

    server.behave = behave
    project(*PREDICT, "--at-once", 3)
    assert (len(fees(project)), len(server.requests)) == (6, 10)


def test_too_long_and_cut_off_are_reported_as_failures(project, server, tmp_path):
    (tmp_path / "texts/d3.txt").write_text(DOCS["d3"] + " More words." * 400)
    project("add", tmp_path / "texts/d3.txt", "--replace")
    server.behave = lambda fee: {
        "100": {"status": 400, "message": f"This model's maximum context length is 9 tokens, {KEY}."},
        "200": {"finish": "length"},
        "300": {"tokens": 512},
    }.get(fee, {})
    warnings = " ".join(project.json(*PREDICT)["warnings"])
    assert fees(project, key="status") == ["failed"] * 3 + ["stated"] * 3
    assert all(
        words in warnings
        for words in ("too long for the model: d1.txt", "token limit", "only part of it: d3.txt")
    )
    assert KEY.encode() not in stored(project)


@pytest.mark.parametrize("status", [401, 503])
def test_an_outage_makes_no_run_and_keeps_what_was_answered(project, server, status):
    server.behave = lambda fee: {"status": status} if fee > "300" else {}
    assert "goes on from there" in project.refused(*PREDICT, "--at-once", 1)
    assert project.json("status")["runs"] == {}
    server.requests, server.behave = [], lambda fee: {}
    project(*PREDICT)
    assert (len(fees(project)), len(server.requests)) == (6, 3)


def test_a_kill_costs_only_the_request_under_way_and_a_purge_takes_its_answer(project, server):
    reached, over = threading.Event(), threading.Event()
    server.behave = lambda fee: (fee == "400" and (reached.set() or over.wait(60)) and {}) or {}
    command = [sys.executable, "-m", "labeller", "-w", project.root, *PREDICT, "--at-once", "1"]
    with subprocess.Popen(command, env=os.environ, stderr=subprocess.DEVNULL) as process:
        assert reached.wait(120)
        process.kill()
    over.set()
    assert b"is $200.00" in stored(project)
    project("purge", "d2", "--reason", "Asked for.", "--yes")
    assert b"is $200.00" not in stored(project)
    server.requests = []
    assert project.json(*PREDICT)["documents"] == 5
    assert len(server.requests) == 3


EXTRACTOR = """
import labeller, pydantic

class Deal(pydantic.BaseModel):
    fee: float
    law: str | None = None

async def extract(text):
    fee = int(text.partition("$")[2][:3])
    if fee == 600:
        raise ValueError("key sk-in-an-error")
    if fee == 500:
        return None
    return {100: Deal(fee=fee), 200: {"fee": labeller.Cited(fee, "is $200.00")}, 300: 'So: {"fee": 300}'}.get(
        fee, {"choices": [{"finish_reason": "stop", "message": {"content": '{"fee": 400}'}}]}
    )

def broken(text):
    return text.nothing
"""


def test_a_function_may_return_an_instance_a_mapping_text_or_a_response(project, tmp_path):
    (tmp_path / "extractor.py").write_text(EXTRACTOR)
    outcome = project.attempt("predict", "--name", "m", "--function", "extractor.py:extract", "--yes")
    assert (fees(project), fees(project, key="status")[4:]) == (
        [100, 200, 300, 400, None, None],
        ["failed"] * 2,
    )
    assert "d6.txt" in outcome.err
    assert b"sk-in-an-error" not in stored(project)
    assert "AttributeError" in project.refused(
        "predict", "--name", "n", "--function", "extractor.py:broken", "--yes"
    )
    assert list(project.json("status")["runs"]) == ["m"]


def test_bad_input_is_named(project, server):
    assert "give one of" in project.refused("predict", "--name", "m")
    assert "llm models" in project.refused("predict", "--name", "m", "--model", "nowhere")
    assert "nonsense" in project.refused(*PREDICT, "--option", "nonsense=1")
    assert "could not be run" in project.refused("predict", "--name", "m", "--function", "no_such_module:f")
