"""The baseline: the same conversation through the official SDK's tool runner, storing nothing.

Arguments: the mode, the server's address, a file with Counterfoil's last request for one case, and
the number of cases. Prints the CPU seconds that the turns took, start-up aside.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

from anthropic import Anthropic, beta_tool

MODES: dict[str, dict[str, Any]] = {
    # Whole answers, and each request carries only the new messages.
    "default": {},
    # As Counterfoil does it.
    "streaming": {"stream": True, "thread": False},
}

mode, url, sample, cases = sys.argv[1:]
request: dict[str, Any] = json.loads(Path(sample).read_text())
opening, _, looked_up, _, status = request["messages"]


def result_in(message: dict[str, Any]) -> str:
    return message["content"][0]["content"]


@beta_tool
def lookup_payments(since: str | None, until: str | None) -> str:
    """Lists the customer's payments."""
    return result_in(looked_up)


@beta_tool
def get_payment_status(payment_id: str) -> str:
    """Reads one payment."""
    return result_in(status)


client = Anthropic(base_url=url, api_key="loopback", max_retries=0, timeout=60)
began = time.process_time()
for _ in range(int(cases)):
    answer = client.beta.messages.tool_runner(
        model=request["model"],
        max_tokens=request["max_tokens"],
        system=request["system"],
        messages=[opening],
        tools=[lookup_payments, get_payment_status],
        **MODES[mode],
    ).until_done()
    assert answer.stop_reason == "end_turn"
print(time.process_time() - began)
