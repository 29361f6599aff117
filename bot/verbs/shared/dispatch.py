"""Runs a call, whether it names a built-in verb or one of the goal's own actions."""

from bot.verbs.shared.registry import Call
from bot.verbs.shared.session import Reply, Session


def run_call(call: Call, session: Session) -> Reply:
    if call.context.command.callback:  # an action has steps instead
        return call.invoke(session)

    from bot.verbs.shared.action_steps import run_action  # `verify` starts faster without it

    return run_action(call, call.session_in(session))
