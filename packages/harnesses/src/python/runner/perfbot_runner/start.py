from __future__ import annotations

import atexit
import json
import os
import sys
from contextlib import suppress

from . import channel
from .absent_harnesses import stand_in_for_absent_harnesses
from .channel import Message
from .launch import Launch
from .plan import Plan, read_plan, write_plan

#: Holds the request that a launch had read before it started anew.
PENDING = "PERFBOT_PENDING_REQUEST"


def start(path: str, plan_path: str) -> None:
    pending = os.environ.pop(PENDING, None)
    plan = read_plan(plan_path)
    channel.hide_from_children()
    stand_in_for_absent_harnesses()
    if not plan:
        from .session import list_and_serve

        answer = list_and_serve(path, plan_path)
    else:
        if not pending:
            channel.send(plan["loaded"])
        answer = _serve(Launch(json.loads(pending) if pending else channel.receive(), path), plan, plan_path)
    # Taking the interpreter apart takes as long as a pair's slices, and a thread might keep it waiting.
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    channel.send(answer)
    os._exit(0)


def _serve(launch: Launch, plan: Plan, plan_path: str) -> Message:
    if launch.request["type"] == "finish":
        return {"type": "finished", "warnings": []}
    test = plan["tests"][launch.request["name"]]
    if not test["direct"] or launch.settings.get("needs_session"):
        from .session import serve

        return serve(launch, plan, os.path.dirname(plan_path))

    from .direct.run_test import run_test

    home, variables, command = os.getcwd(), dict(os.environ), [sys.executable, *sys.argv]
    answer = run_test(launch, test["route"], test["direct"], plan["imports"])
    if answer["type"] != "failed" or answer.get("isSkipped") or launch.slicer:
        return answer
    # It may only have lacked something of pytest's.
    test["direct"] = None
    write_plan(plan_path, plan)
    os.chdir(home)
    for descriptor in (channel.REQUESTS, channel.ANSWERS):
        os.set_inheritable(descriptor, True)
    os.execve(command[0], command, {**variables, PENDING: json.dumps(launch.request)})
