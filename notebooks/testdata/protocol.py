"""Drives the kernel "ulplab" with Jupyter's own client."""
import zmq
from jupyter_client.manager import start_new_kernel
from jupyter_client.session import Session

PATIENCE = 300
manager, client = start_new_kernel(kernel_name="ulplab", startup_timeout=PATIENCE)


def reply_to(message_id, get=None):
    """The next reply must be to this request, apart from those left from start-up."""
    while (reply := (get or client.get_shell_msg)(timeout=PATIENCE))["parent_header"]["msg_id"] != message_id:
        assert reply["msg_type"] == "kernel_info_reply", reply
    return reply["content"]


def published(message_id):
    while True:
        message = client.get_iopub_msg(timeout=PATIENCE)
        assert "FORGED" not in str(message), message
        if message["parent_header"].get("msg_id") == message_id:
            if message["content"].get("execution_state") == "idle":
                return
            yield message["msg_type"], message["content"]


def run(code, **options):
    message_id = client.execute(code, **options)
    return list(published(message_id)), reply_to(message_id)


def ask(kind, channel="shell", **content):
    message = client.session.msg(kind, content)
    getattr(client, channel + "_channel").send(message)
    return reply_to(message["header"]["msg_id"], getattr(client, f"get_{channel}_msg"))


try:
    assert ask("kernel_info_request")["language_info"]["name"] == "go"
    assert ask("kernel_info_request", "control")["protocol_version"] == "5.3"

    # The forgery goes first on the same socket, so it would have run by now.
    Session(key=b"wrong").send(client.shell_channel.socket, "execute_request", {"code": "!echo FORGED"})
    client.shell_channel.socket.send_multipart([b"<IDS|MSG>", b"too short"])
    outputs, reply = run('var answer = 42\n%%\nkernel.Progress("a", 0.5)\nkernel.Progress("a", 1)\nfmt.Print(answer)')
    assert [kind for kind, _ in outputs] == ["status", "execute_input", "display_data", "update_display_data", "stream"], outputs
    assert outputs[2][1]["transient"] == outputs[3][1]["transient"] != {} and outputs[4][1]["text"] == "42"
    assert (reply["status"], reply["execution_count"]) == ("ok", 1)

    outputs, reply = run("!echo quiet", silent=True)
    assert len(outputs) == 1 and reply["execution_count"] == 1

    assert ask("complete_request", code="é := ans", cursor_pos=8) | {"metadata": 0} == {
        "status": "ok", "matches": ["answer"], "cursor_start": 5, "cursor_end": 8, "metadata": 0}
    assert "ULPGrowth" in ask("complete_request", code="%%\nchart.ULP", cursor_pos=12)["matches"]
    assert "Println formats" in ask("inspect_request", code="fmt.Println(", cursor_pos=12, detail_level=0)["data"]["text/plain"]
    assert ask("inspect_request", code="x", cursor_pos=1, detail_level=0)["found"] is False
    assert ask("history_request")["history"] == [] and ask("comm_info_request")["comms"] == {}
    assert ask("is_complete_request", code="func f() {") == {"status": "incomplete", "indent": "\t"}
    assert ask("debug_request", "control", seq=3, command="initialize")["request_seq"] == 3
    assert ask("future_request")["status"] == ask("execute_request", code=5)["status"] == "error"

    # As in Run All, the cells are sent without waiting. One that is sent after the reply runs.
    sent = [client.execute(code) for code in ("func (", "!echo no", "!echo nor")]
    assert [reply_to(message_id)["status"] for message_id in sent] == ["error", "aborted", "aborted"]
    assert run("func kept() {}\n%%\npanic(1)")[1]["ename"] == "Panic"
    assert run("%%\nkept()")[1]["status"] == "ok"

    for interrupt in manager.interrupt_kernel, lambda: manager.signal_kernel(2):
        # Output arrives, and the heart beats, while the cell is still running.
        endless = client.execute("!echo started; sleep 9999")
        assert next(c["text"] for kind, c in published(endless) if kind == "stream") == "started\n"
        heart = zmq.Context.instance().socket(zmq.REQ)
        heart.connect(f"tcp://{manager.ip}:{manager.hb_port}")
        heart.send(b"ping")
        assert heart.poll(PATIENCE * 1000) and heart.recv() == b"ping"
        heart.close()
        interrupt()
        assert reply_to(endless)["ename"] == "Interrupted"
    assert run("%%\n_ = answer")[1]["status"] == "ok"

    manager.restart_kernel()
    client.wait_for_ready(timeout=PATIENCE)
    reply = run("%%\n_ = answer")[1]
    assert (reply["execution_count"], reply["evalue"]) == (1, "cell[1]:2:5: undefined: answer"), reply

    assert ask("shutdown_request", "control", restart=False) == {"status": "ok", "restart": False}
    assert manager.provisioner.process.wait(PATIENCE) == 0
    print("the protocol holds")
finally:
    client.stop_channels()
    manager.shutdown_kernel(now=True)
