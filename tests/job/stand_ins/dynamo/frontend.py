"""Stands in for Dynamo's frontend: it lists the workers that etcd knows, and streams completions."""

import base64
import json
import time

from dynamo import Handler, etcd, flag, serve, tell_what_was_seen

SECONDS_PER_REQUEST = 0.1


class Frontend(Handler):
    def do_GET(self):
        workers = etcd("range", key="workers/", range_end="workers0").get("kvs", [])
        roles = [base64.b64decode(worker["value"]).decode() for worker in workers]
        self.answer(json.dumps({"instances": [{"endpoint": "generate", "component": role} for role in roles]}))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        time.sleep(SECONDS_PER_REQUEST)
        usage = {"prompt_tokens": len(request.get("prompt", "")), "completion_tokens": request["max_tokens"]}
        last = {"choices": [{"text": "b", "finish_reason": "length"}], "usage": usage}
        if not request.get("stream"):
            return self.answer(json.dumps(last))
        events = [json.dumps({"choices": [{"text": "a"}]}), json.dumps(last), "[DONE]"]
        self.answer("".join(f"data: {event}\n\n" for event in events), "text/event-stream")


tell_what_was_seen("frontend")
serve(flag("--http-port"), Frontend)
