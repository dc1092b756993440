"""Drives the installed kernel with Jupyter's own client: jupyter_test.py NOTEBOOK UI_PORT."""

import sys
import time
from datetime import timedelta

import nbformat
from jupyter_client.manager import start_new_kernel
from jupyter_client.provisioning import LocalProvisioner
from jupyter_client.session import Session

manager, client = start_new_kernel(kernel_name="shoal")


def run(code):
    messages = []
    reply = client.execute_interactive(code, timeout=60, output_hook=messages.append)
    kinds = ("stream", "display_data", "error")
    lasting = [m for m in messages if "transient" not in m["content"]]  # A busy machine shows progress bars.
    outputs = [nbformat.v4.output_from_msg(m) for m in lasting if m["msg_type"] in kinds]
    return reply["content"], outputs


def await_text(text):
    while text not in client.get_iopub_msg(timeout=60)["content"].get("text", ""):
        pass


def check_run_all_stops(clock_error):
    """The rest of a "run all" is skipped however late it arrives, also when the client's clock is wrong."""
    browser = Session(key=client.session.key)

    def request(kind, **content):
        message = browser.msg(kind, content)
        message["header"]["date"] += clock_error
        return message

    def status_of(message):
        browser.send(client.shell_channel.socket, message)
        return client.get_shell_msg(timeout=60)["content"]["status"]

    for _ in range(3):  # as at the start of any session
        assert status_of(request("kernel_info_request")) == "ok"
    failing = request("execute_request", code="SELECT 1 / 0")
    late = request("execute_request", code="out = `overwritten`")
    assert status_of(failing) == "error"
    time.sleep(1.2)
    assert status_of(late) == "aborted"
    assert status_of(request("execute_request", code="SELECT 1")) == "ok"


try:
    notebook = nbformat.read(sys.argv[1], as_version=4)
    nbformat.validate(notebook)
    shown = []
    for count, cell in enumerate((c for c in notebook.cells if c.cell_type == "code"), 1):
        reply, outputs = run(cell.source)
        assert (reply["status"], reply["execution_count"]) == ("ok", count), reply
        shown += outputs
    data = [output.get("data", {}) for output in shown]
    assert any("<td" in d.get("text/html", "") and "서울" in d["text/html"] for d in data)
    assert sum(d.get("image/svg+xml", "").startswith("<svg") for d in data) == 4
    assert shown[-1].text == "The best day was in Oslo: 96524\n", shown[-1]

    reply = client.complete("SELECT '서울', reven FROM daily", 18, reply=True, timeout=60)["content"]
    assert (reply["matches"], reply["cursor_start"], reply["cursor_end"]) == (["revenue"], 13, 18), reply

    reply, outputs = run("SELECT 1 / 0")
    assert reply["ename"] == outputs[0].ename == "DIVIDE_BY_ZERO", reply

    # Only the user's own cells are counted.
    count = reply["execution_count"]
    for options in ({"silent": True}, {"store_history": False}):
        assert client.execute("SELECT 1", reply=True, timeout=60, **options)["content"]["execution_count"] == count
    assert run("SELECT 1")[0]["execution_count"] == count + 1

    # A second kernel finds the port of --ui-port taken, and serves its page on another.
    second_manager, second_client = start_new_kernel(kernel_name="shoal")
    try:
        messages: list[dict] = []
        second_client.execute_interactive("%ui", timeout=60, output_hook=messages.append)
        pages = [m["content"]["data"]["text/plain"] for m in messages if m["msg_type"] == "display_data"]
        port = f":{sys.argv[2]}/"
        assert port in run("%ui")[1][0].data["text/plain"]
        assert "http://127.0.0.1:" in pages[0] and port not in pages[0], pages
    finally:
        second_client.stop_channels()
        second_manager.shutdown_kernel(now=True)

    # An interrupt, as a message and as a signal, ends the cell and those that wait behind it.
    for interrupt in (manager.interrupt_kernel, lambda: manager.signal_kernel(2)):
        client.execute("fmt.Println(`started`)\nSELECT sum(hash(id)) FROM range(1e13)")
        client.execute("out = `overwritten`")
        await_text("started")
        interrupt()
        assert client.get_shell_msg(timeout=60)["content"]["ename"] == "Interrupted"
        assert client.get_shell_msg(timeout=60)["content"]["status"] == "aborted"

    # In a cell that has other outputs, the progress bar is emptied at the end, and the others stay.
    request = client.execute("fmt.Println(`started`)\nSELECT sum(hash(id)) FROM range(1e13)")
    cell_messages: list[dict] = []
    while not cell_messages or cell_messages[-1]["msg_type"] != "error":
        message = client.get_iopub_msg(timeout=60)
        if message["parent_header"].get("msg_id") == request:
            cell_messages.append(message)
            if message["msg_type"] == "display_data":
                manager.interrupt_kernel()
    assert client.get_shell_msg(timeout=60)["content"]["ename"] == "Interrupted"
    bars = [m["content"]["data"]["text/html"] for m in cell_messages if "transient" in m["content"]]
    assert bars[0].startswith("<progress") and bars[-1] == "", bars
    assert all(m["msg_type"] != "clear_output" for m in cell_messages)

    for skew in (0, 3600, -3600):
        check_run_all_stops(timedelta(seconds=skew))

    Session(key=b"wrong").send(client.shell_channel.socket, "execute_request", {"code": "out = `forged`"})
    assert run("out")[1][0].data["text/plain"] == "out"

    assert run("%save saved")[0]["status"] == "ok"
    nbformat.validate(nbformat.read("saved.ipynb", as_version=4))
    assert client.hb_channel.is_beating()

    assert isinstance(manager.provisioner, LocalProvisioner)
    process = manager.provisioner.process
    assert process is not None
    assert client.shutdown(reply=True, timeout=60)["content"]["status"] == "ok"
    assert process.wait(60) == 0
finally:
    client.stop_channels()
    manager.shutdown_kernel(now=True)
