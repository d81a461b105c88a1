"""An invented page and invented transcripts for the hooks to read."""

import json

ATLAS = "---\ntype: project\nowner: Ana Ruiz\nuses: [Redis, Kafka]\n---\n"
KEY = "ghp_" + "a1B2" * 9


def transcript_of(folder, *turns):
    lines = []
    for number, (speaker, content, *more) in enumerate(turns):
        record = {"type": speaker, "uuid": f"u{number}", "parentUuid": f"u{number - 1}", "sessionId": "s1"}
        record |= {"cwd": str(folder), "timestamp": f"2025-06-10T09:00:{number:02}Z", "message": {"content": content}}
        lines.append(json.dumps(record | dict(*more)) + "\n")
    (file := folder.parent / "s1.jsonl").write_text("".join(lines) + "{broken\n", "utf-8")
    return file


def tool(name, **given):
    return {"type": "tool_use", "name": name, "input": given}


def working_session(workspace):
    todos = [("Add backoff", "in_progress"), ("Read the code", "completed"), ("Write tests", "pending")]
    return transcript_of(
        workspace,
        ("user", f"Make invoice retries safe. <private>Pay band 4.</private> The token is {KEY}"),
        ("assistant", "We could switch to Celery instead of cron. I chose a ledger, e.g. a table."),
        ("assistant", "Moving on to the tests. I'll grep instead of reading."),
        ("user", "Never retry a refund. Atlas uses MongoDB. Have we decided on the delay?"),
        ("assistant", [tool("Edit", file_path=str(workspace / "src/retry.py"))]),
        ("user", [{"type": "tool_result", "content": "We decided on tool output."}]),
        ("assistant", [tool("TodoWrite", todos=[{"content": text, "status": status} for text, status in todos])]),
        ("user", "ok"),
    )
