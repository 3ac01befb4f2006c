"""Gives most of schemathesis's requests real names and dates, so that they reach answers and not only refusals."""

import itertools

import schemathesis

KNOWN = {
    "subject": "ledger",
    "question": "what breaks if ledger goes down?",
    "id": "service:ledger",
    "ids": ["service:ledger"],
    "as_of": "2026-01-01",
    "known_at": "r1",
}
turns = itertools.cycle([True, True, False])


@schemathesis.hook
def before_call(context, case, kwargs):
    if next(turns):
        for fields in (case.query, case.body):
            if isinstance(fields, dict):
                fields.update({name: value for name, value in KNOWN.items() if name in fields})
                fields.pop("context", None)
